"""Reading question sets."""

import json
from pathlib import Path

from eval.judging import Question
from eval.patterns import Pattern


def read_questions(path: str | Path) -> list[Question]:
    rows = map(json.loads, Path(path).read_bytes().splitlines())
    return [
        Question(
            row["id"],
            row["question"],
            tuple(row.get("answers", ())),
            tuple(map(Pattern, row.get("patterns", ()))),
            (row["doc"],) if "doc" in row else (),
        )
        for row in rows
    ]
