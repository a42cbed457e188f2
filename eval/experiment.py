"""Putting questions to systems. A stage that several share is done once for each question."""

from __future__ import annotations

import platform
import time
from collections.abc import Sequence
from functools import cache, partial
from hashlib import sha256
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from coref.errors import AnaphoraError
from coref.parser import MODEL, load_parser
from eval.gold import GoldLinks, Linked
from eval.journal import Journal
from eval.judging import DEPTH, Question
from eval.reference import Reference
from eval.responses import Response, submit
from eval.runs import Outcome, Run
from eval.systems import GOLD, System
from qa.answering.pipeline import Inquiry, warm_up
from qa.answering.retrieve import find_sentences
from qa.answering.scorer import WEIGHTS
from qa.answering.windows import INDEXED
from qa.index import Index
from qa.neural.models import LARGE_READER, RANKER, SMALL_READER
from qa.store.protocol import Snapshot, State
from qa.store.sync import Progress

PACKAGES = "anaphora-qa", "numpy", "onnxruntime", "rank-bm25", "scipy", "sentencex", "spacy", "tantivy"


def run_systems(
    index: Index,
    questions: Sequence[Question],
    systems: Sequence[System],
    *,
    within: str | None = None,
    gold: GoldLinks | None = None,
    journal: Journal | None = None,
    progress: Progress | None = None,
) -> list[Run]:
    """A run for each system, all on one state of the index."""
    if gold is None and any(system.gold for system in systems):
        raise AnaphoraError(f"The resolver {GOLD!r} needs a file of links. Name one with --gold-links.")
    with index.snapshot() as state:
        info = index.info()
        for system in systems:
            warm_up(system.settings)
        data = {"index": info.digest, "passages": info.passages, "within": within, "gold_links": gold and digest(gold)}
        data["weights"] = _weights_digest(systems)
        setup = digest([data, systems, versions()])
        snapshots = _snapshots(index, state, systems, gold)
        rows = []
        for question in questions:
            work = partial(_ask, question, systems, snapshots, within)
            rows.append(journal.once((setup, question), list[Outcome], work) if journal else work())
            if progress:
                progress(len(rows), len(questions))
    record = {"data": {"questions": digest(questions), **data}, "versions": versions()}
    return [
        Run(system.name, questions, outcomes, {"settings": system.to_json(), **record})
        for system, outcomes in zip(systems, zip(*rows, strict=True), strict=True)
    ]


def _snapshots(index: Index, state: State, systems: Sequence[System], gold: GoldLinks | None) -> list[Snapshot]:
    """What each system searches. Systems that get the same object share their work."""
    plain: dict[str, Snapshot] = {"tantivy": state}
    if any(system.retriever == "rank-bm25" for system in systems):
        plain["rank-bm25"] = Reference(index, state)
    linked = plain if gold is None else {name: Linked(snapshot, gold) for name, snapshot in plain.items()}
    # Only a system that reads the index's own links can tell the two apart.
    return [(plain if s.settings.resolver == INDEXED and not s.gold else linked)[s.retriever] for s in systems]


def _ask(
    question: Question, systems: Sequence[System], snapshots: Sequence[Snapshot], within: str | None
) -> list[Outcome]:
    inquiries = {snapshot: Inquiry(snapshot, question.text, within) for snapshot in dict.fromkeys(snapshots)}
    results, clock = [], [time.process_time()]
    for system, snapshot in zip(systems, snapshots, strict=True):
        results.append(inquiries[snapshot].answer(system.settings))
        clock.append(time.process_time())
    by_bm25 = {snapshot: _bm25_order(snapshot, question.text, within) for snapshot in inquiries}
    answers = cache(question.is_answered_by)
    return [
        Outcome.of(
            question,
            {**submit(result), "bm25": by_bm25[snapshot]},
            answered=result.answered,
            seconds=result.seconds,
            cpu_seconds=end - start,
            recalled={stage: any(answers(*pair) for pair in left) for stage, left in result.stages.items()},
        )
        for result, snapshot, (start, end) in zip(results, snapshots, pairwise(clock), strict=True)
    ]


def _bm25_order(snapshot: Snapshot, question: str, within: str | None) -> list[Response]:
    """The sentences that BM25 alone puts first, each scored with its title and context."""
    sentences, columns, _ = find_sentences(snapshot, question, within)
    best = [sentences[n] for n in np.argsort(-columns["bm25"], kind="stable")[:DEPTH]] if sentences else []
    return [Response(sentence.passage.origin.id, sentence.phrase.text) for sentence in best]


@cache
def versions() -> dict[str, Any]:
    return {
        "python": platform.python_version(),
        **{package: version(package) for package in PACKAGES},
        MODEL: load_parser().meta["version"],
        **{model.repository: model.revision for model in (RANKER, SMALL_READER, LARGE_READER)},
    }


def _weights_digest(systems: Sequence[System]) -> str:
    folders = sorted({Path(system.settings.weights or WEIGHTS) for system in systems})
    return digest([path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.json"))])


def digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:16]
