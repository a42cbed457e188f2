"""The six dev sets on which systems are compared."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from eval.judging import Question
from eval.questions import read_questions


class DevSet(NamedTuple):
    folder: str
    scored: int
    """How many of its first questions the headline figures are taken on."""
    corpus_name: str = "corpus"
    questions_name: str = "dev"

    def corpus(self, data: Path) -> Path:
        return data / "qa" / self.folder / f"{self.corpus_name}.jsonl.gz"

    def path(self, data: Path) -> Path:
        return data / "qa" / self.folder / f"{self.questions_name}.jsonl"

    def questions(self, data: Path, whole: bool = False) -> list[Question]:
        return read_questions(self.path(data))[: None if whole else self.scored]


SETS = {
    "nq": DevSet("nq", 200),
    "pronoun": DevSet("nq", 174, questions_name="dev-pronoun"),
    "untitled": DevSet("nq", 174, "corpus-untitled", "dev-pronoun"),
    "squad": DevSet("squad", 200),
    "quoref": DevSet("quoref", 100),
    "trec": DevSet("trec", 150),
}
