"""Accuracy, time and memory beside Haystack's pipeline, each system as the process that a user would run."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import numpy as np
import typer

from coref.errors import choose
from eval.benchmarks.processes import QA, run
from eval.benchmarks.sets import SETS
from eval.judging import Question, answer_rank
from eval.training.sets import DataArgument
from qa.interfaces.terminal import print_json

PRESETS = ("default", "thorough")
TIMED = ("nq", "squad")

Row = dict[str, Any]


def peer(
    data: DataArgument,
    python: Annotated[Path, typer.Argument(metavar="PEER_PYTHON", help="The Python that has Haystack.")],
    timed: Annotated[int, typer.Option(min=1, help="On how many questions of nq and squad the peer is timed.")] = 30,
    only: Annotated[list[str] | None, typer.Option(metavar="NAME", help=f"Of: {', '.join(SETS)}.")] = None,
) -> None:
    """Run both systems on the six dev sets. Example: qa bench peer DATA peer-venv/bin/python"""
    os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"
    scores: dict[str, list[float]] = {system: [] for system in ("peer", *PRESETS)}
    with TemporaryDirectory() as scratch:
        for name in only or SETS:
            dev = choose(SETS, name, "set")
            questions, index, asked = dev.questions(data), Path(scratch, name), Path(scratch, f"{name}.jsonl")
            asked.write_text("".join(json.dumps({"id": one.id, "question": one.text}) + "\n" for one in questions))
            run(*QA, "index", dev.corpus(data), "--index", index)
            ours = (*QA, "ask", "--index", index, "--json")
            theirs = (python, data / "peer/haystack_peer.py", dev.corpus(data), dev.path(data), "--limit")
            # The peer is deterministic and slow, so its answers come from its saved run and only its time is taken.
            saved = _rows((data / f"peer/runs/{name}.jsonl").read_text("utf-8"))
            found: dict[str, Row] = {"peer": {"mrr": _mrr(questions, saved)}}
            for preset in PRESETS:
                run(*ours, "--preset", preset, questions[-1].text)  # Models are fetched and converted on first use.
                rows, costs = _measure(*ours, "--preset", preset, "--questions", asked)
                found[preset] = {"mrr": _mrr(questions, rows), **costs}
            if name in TIMED:
                found["peer"] |= _measure(*theirs, str(timed))[1]
                found["peer"]["process_s"] = median(run(*theirs, "1")[0].seconds for _ in range(3))
                found["default"]["process_s"] = median(run(*ours, one.text)[0].seconds for one in questions[:3])
            for system, figures in found.items():
                scores[system].append(figures["mrr"])
                print_json({"set": name, "system": system, **{key: round(value, 3) for key, value in figures.items()}})
    print_json({"set": "mean", **{system: round(fmean(values), 3) for system, values in scores.items()}})


def _measure(*command: str | Path) -> tuple[list[Row], Row]:
    cost, output = run(*command)
    rows = _rows(output)
    middle, tail = np.percentile([1000 * row["seconds"] for row in rows], [50, 95]).tolist()
    return rows, {"median_ms": middle, "p95_ms": tail, "peak_mb": cost.peak_mb}


def _rows(text: str) -> list[Row]:
    return [json.loads(line) for line in text.splitlines()]


def _mrr(questions: Sequence[Question], rows: Sequence[Row]) -> float:
    answers = {row["id"]: [answer["text"] for answer in row["answers"]] for row in rows}
    return fmean(answer_rank(question, answers.get(question.id, [])) for question in questions)
