"""What each part of the default preset adds, and how far its confidence can be trusted."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Annotated

import numpy as np
import typer

from coref.errors import choose
from eval.benchmarks.hiding import Hiding
from eval.benchmarks.sets import SETS
from eval.judging import Question, answer_rank
from eval.training.sets import DataArgument
from qa.answering.effort import EFFORTS, Effort
from qa.answering.pipeline import Inquiry
from qa.answering.results import Result
from qa.answering.settings import Settings
from qa.index import Index
from qa.interfaces.terminal import print_json
from qa.neural.models import RANKER, SMALL_READER

_FULL, _PLAIN = EFFORTS["default"], Settings()
VARIANTS: dict[str, tuple[Settings, Effort]] = {
    "default": (_PLAIN, _FULL),
    "no resolver": (replace(_PLAIN, resolver="none"), _FULL),
    "no graph match": (_PLAIN, replace(_FULL, matches=False)),
    "no ranker": (_PLAIN, replace(_FULL, ranker=None)),
    "no ranker's adapter": (_PLAIN, replace(_FULL, ranker=replace(RANKER, adapter=None))),
    "no reader's adapter": (_PLAIN, replace(_FULL, reader=replace(SMALL_READER, adapter=None))),
    "no second round": (_PLAIN, replace(_FULL, sure=0)),
    "no early stop": (_PLAIN, replace(_FULL, sure=1, lost=1)),
    "float32": (
        _PLAIN,
        replace(_FULL, ranker=replace(RANKER, quantised=False), reader=replace(SMALL_READER, quantised=False)),
    ),
}


def ablation(
    data: DataArgument,
    only: Annotated[list[str] | None, typer.Option(metavar="NAME", help=f"Of: {', '.join(VARIANTS)}.")] = None,
) -> None:
    """Exact-answer MRR@5 with one part changed at a time. Example: qa bench ablation DATA"""
    variants = {name: choose(VARIANTS, name, "variant") for name in only or VARIANTS}
    table: dict[str, dict[str, float]] = {name: {} for name in variants}
    for set_name, dev in SETS.items():
        ranks: dict[str, list[float]] = {name: [] for name in variants}
        with Index.of_docs(dev.corpus(data)).snapshot() as snapshot:
            for question in dev.questions(data):
                inquiry = Inquiry(snapshot, question.text)
                for name, (settings, effort) in variants.items():
                    ranks[name].append(_rank(question, inquiry.answer(settings, effort=effort)))
        for name in variants:
            table[name][set_name] = fmean(ranks[name])
    for name, row in table.items():
        row["mean"] = fmean(row.values())
        print_json({"variant": name, **{column: round(value, 3) for column, value in row.items()}})


def confidence(data: DataArgument, preset: str = "default") -> None:
    """Calibration on whole dev files, and refusals once answers are hidden. Example: qa bench confidence DATA"""
    settings = Settings.of(preset)
    for name in ("nq", "squad", "quoref"):
        questions = SETS[name].questions(data, whole=True)
        with Index.of_docs(SETS[name].corpus(data)).snapshot() as snapshot:
            results = [Inquiry(snapshot, one.text).answer(settings) for one in questions]
            ranks = list(map(_rank, questions, results))
            row = {
                "mrr": fmean(ranks),
                "calibration_error": calibration_error(map(_confidence, results), [rank == 1 for rank in ranks]),
                "answered_when_right": fmean(
                    one.answered for one, rank in zip(results, ranks, strict=True) if rank == 1
                ),
            }
            if name == "nq":
                hidden = (Inquiry(Hiding(snapshot, one), one.text).answer(settings) for one in questions)
                row["answered_when_hidden"] = fmean(result.answered for result in hidden)
        print_json({"set": name, "questions": len(ranks), **{key: round(value, 3) for key, value in row.items()}})


def calibration_error(confidences: Iterable[float], right: Sequence[bool], bins: int = 10) -> float:
    """The mean gap between confidence and accuracy over bins of equal count (Naeini et al., 2015)."""
    stated = np.fromiter(confidences, float)
    gaps = (stated - right)[np.argsort(stated, kind="stable")]
    return float(sum(abs(part.sum()) for part in np.array_split(gaps, bins)) / len(gaps))


def _rank(question: Question, result: Result) -> float:
    return answer_rank(question, (answer.text for answer in result.answers))


def _confidence(result: Result) -> float:
    return result.answers[0].confidence if result.answers else 0.0
