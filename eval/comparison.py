"""Runs on the same questions, each set against one baseline."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean
from typing import Any, NamedTuple

from eval.measures import MEASURES
from eval.runs import Run, caption
from eval.significance import holm, interval, paired_p
from eval.tables import Table
from qa.semantics.strategies import STRATEGIES

SIGNIFICANT = 0.05
SHOWN = {"mrr": "Exact", "sentence_mrr": "Sentence", "submitted_mrr": "Submitted"}
"""The measures that every table of a comparison has."""


class Contrast(NamedTuple):
    difference: float
    low: float
    high: float
    p: float
    """Adjusted for the number of contrasts that were made together."""
    won: int
    lost: int

    def cells(self) -> list[str]:
        changes = (f"{value:+.3f}" for value in (self.difference, self.low, self.high))
        return [*changes, f"{self.p:.4f}", str(self.won), str(self.lost)]


CONTRAST_HEADER = "Change", "Low", "High", "p", "Won", "Lost"


def contrasts(baseline: Sequence[float], others: Sequence[Sequence[float]], seed: int) -> list[Contrast]:
    """Each of a family of systems against a baseline, from their values for each question."""
    differences = [[new - old for old, new in zip(baseline, other, strict=True)] for other in others]
    p_values = holm([paired_p(changes, seed) for changes in differences])
    return [
        Contrast(mean(changes), *interval(changes, seed), p, sum(c > 0 for c in changes), sum(c < 0 for c in changes))
        for changes, p in zip(differences, p_values, strict=True)
    ]


@dataclass(frozen=True, slots=True)
class Comparison:
    runs: Sequence[Run]
    baseline: Run
    measure: str
    seed: int
    contrasts: dict[str, Contrast]
    """By the name of each run but the baseline."""

    @classmethod
    def of(cls, runs: Sequence[Run], baseline: str, measure: str = "sentence_mrr", seed: int = 0) -> Comparison:
        others = {run.name: run for run in runs}
        base = others.pop(baseline)
        found = contrasts(base.values(measure), [run.values(measure) for run in others.values()], seed)
        return cls(runs, base, measure, seed, dict(zip(others, found, strict=True)))

    def table(self) -> Table:
        shown = {**SHOWN, self.measure: SHOWN.get(self.measure, MEASURES[self.measure].title)}
        rows = [
            [
                label(run),
                *(f"{run.mean(measure):.3f}" for measure in shown),
                *([""] * len(CONTRAST_HEADER) if run is self.baseline else self.contrasts[run.name].cells()),
                f"{run.mean_bytes():.0f}",
            ]
            for run in self.runs
        ]
        settings = self.baseline.record["settings"]
        shared = {k: v for k, v in settings.items() if all(run.record["settings"][k] == v for run in self.runs)}
        note = (
            f"Change, won and lost are in {MEASURES[self.measure].title} against {self.baseline.name}. "
            f"Low to high is the 95% bootstrap interval of the change. p is from a paired randomisation test, "
            f"corrected by Holm's method for {len(self.contrasts)} comparison{'s' * (len(self.contrasts) != 1)}; "
            f"seed {self.seed}. Bytes is the mean size of a submitted sentence."
        )
        header = ["System", *shown.values(), *CONTRAST_HEADER, "Bytes"]
        return Table(caption(len(self.baseline.questions), shared), header, rows, note)

    def to_json(self) -> dict[str, Any]:
        """With no times, so that the same seed gives the same file."""
        systems = [
            {
                "name": run.name,
                **{measure: run.mean(measure) for measure in run.measures},
                **(self.contrasts[run.name]._asdict() if run is not self.baseline else {}),
                "mean_bytes": run.mean_bytes(),
                "upper_bound": is_upper_bound(run),
                "recall": run.recall(),
                "settings": run.record["settings"],
            }
            for run in self.runs
        ]
        head = {"questions": len(self.baseline.questions), "measure": self.measure, "baseline": self.baseline.name}
        record = {name: self.baseline.record[name] for name in ("data", "versions")}
        return {**head, "seed": self.seed, "systems": systems, **record}


def is_upper_bound(run: Run) -> bool:
    return STRATEGIES[run.record["settings"]["strategy"]].around > 0


def label(run: Run) -> str:
    return f"{run.name} (upper bound)" if is_upper_bound(run) else run.name
