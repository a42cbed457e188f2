"""The experiments of Watson, Preiss and Briscoe (2003), on any collection."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from eval.comparison import Comparison
from eval.contexts import count_contexts
from eval.experiment import run_systems
from eval.journal import Journal
from eval.judging import Question
from eval.runs import Run
from eval.systems import System
from qa.answering.settings import PRESETS
from qa.answering.windows import INDEXED
from qa.index import Index
from qa.semantics.strategies import STRATEGIES
from qa.store.sync import Progress

STUDIED_PRESETS = "paper", "default"
VARIANTS = {
    "rMRS": ("rmrs", "baseline"),
    "+Morph": ("morph", "baseline"),
    "+WordNet+NE": ("wordnet-ne", "baseline"),
    "rMRS+Context": ("rmrs", "context"),
}
"""The rows of Tables 1 and 2, as matcher features and a strategy."""


PUBLIC_SETS = {
    "trec": ("trec/dev", "trec/corpus"),
    "unseen": ("trec/unseen", "trec/corpus"),
    "pronoun": ("nq/dev-pronoun", "nq/corpus-untitled"),
    "quoref": ("quoref/dev", "quoref/corpus"),
    "squad": ("squad/dev", "squad/corpus"),
    "nq": ("nq/dev", "nq/corpus"),
}


class Plan(NamedTuple):
    questions: Path
    docs: Path
    footnote: bool
    """Whether to resolve the whole collection too, which takes minutes."""


def public_sets(data: Path) -> dict[str, Plan]:
    """Those under `data/qa`. Footnote 3 is tried where anaphora matters most."""
    return {
        name: Plan(data / f"qa/{questions}.jsonl", data / f"qa/{docs}.jsonl.gz", name in ("pronoun", "quoref"))
        for name, (questions, docs) in PUBLIC_SETS.items()
    }


class Architecture(NamedTuple):
    """One of footnote 3's two ways to resolve, with what it costs."""

    run: Run
    indexing_cpu_seconds: float
    index_bytes: int


@dataclass(frozen=True, slots=True)
class Findings:
    """Of one set of questions."""

    variants: Sequence[Run]
    contexts: Counter[str]
    strategies: dict[str, Comparison]
    """By preset."""
    architectures: Sequence[Architecture]

    def to_json(self) -> dict[str, Any]:
        def means(run: Run) -> dict[str, Any]:
            return {measure: run.mean(measure) for measure in run.measures} | {"cpu_seconds": run.cpu_seconds()}

        return {
            "variants": {run.name: means(run) for run in self.variants},
            "contexts": dict(self.contexts),
            "strategies": {preset: comparison.to_json() for preset, comparison in self.strategies.items()},
            "architectures": {one.run.name: one._asdict() | {"run": means(one.run)} for one in self.architectures},
        }


def run_study(
    plan: Plan,
    questions: Sequence[Question],
    *,
    seed: int = 0,
    journal: Journal | None = None,
    progress: Progress | None = None,
) -> Findings:
    ask = partial(run_systems, questions=questions, journal=journal, progress=progress)
    index = Index.of_docs(plan.docs, progress=progress)
    variants = [System.of(name, "paper", features=one, strategy=other) for name, (one, other) in VARIANTS.items()]
    runs, strategies = {}, {}
    for preset in STUDIED_PRESETS:
        # The preset's own strategy goes first, so that its time is that of a run alone.
        names = sorted(STRATEGIES, key=lambda name: name != PRESETS[preset].strategy)
        systems = [System.of(name, preset, strategy=name) for name in names] + (variants if preset == "paper" else [])
        runs[preset] = {run.name: run for run in ask(index, systems=systems)}
        strategies[preset] = Comparison.of([runs[preset][name] for name in STRATEGIES], "baseline", seed=seed)
    paper = runs["paper"]
    architectures = [_architecture(plan.docs, whole, ask, progress) for whole in (False, True)] if plan.footnote else []
    contexts = count_contexts(index, paper["baseline"])
    return Findings([paper[name] for name in VARIANTS], contexts, strategies, architectures)


def _architecture(docs: Path, whole: bool, ask: Callable[..., list[Run]], progress: Progress | None) -> Architecture:
    """Index anew and answer, with the paper's resolver on the whole collection or on retrieved contexts."""
    resolver = PRESETS["paper"].resolver
    name = "whole collection" if whole else "retrieved contexts"
    with TemporaryDirectory() as scratch:
        index, started = Index(scratch), _cpu_seconds()
        index.add(docs, resolver=resolver if whole else None, progress=progress)
        seconds = _cpu_seconds() - started
        [run] = ask(index, systems=[System.of(name, "paper", resolver=INDEXED if whole else resolver)])
        return Architecture(run, seconds, index.info().bytes)


def _cpu_seconds() -> float:
    """Of this process and the workers that it has waited for."""
    return sum(os.times()[:4])
