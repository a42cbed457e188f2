"""A system's judged responses to a set of questions, and the figures that derive from them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import mean, median
from typing import Any

import numpy as np

from eval.judging import Question, size
from eval.measures import MEASURES, score
from eval.responses import Submission
from eval.significance import interval
from eval.tables import Table

LAST_STAGES = {"five sentences": "sentence_mrr", "five answers": "mrr"}


@dataclass(frozen=True, slots=True)
class Outcome:
    """Of one system on one question."""

    submission: Submission
    scores: dict[str, float]
    answered: bool
    seconds: float | None = None
    cpu_seconds: float = 0.0
    """Of the work that no earlier system had done for this question."""
    recalled: dict[str, bool] = field(default_factory=dict)
    """For each stage, whether a sentence that answers was left after it."""

    @classmethod
    def of(cls, question: Question, submission: Submission, **facts: Any) -> Outcome:
        return cls(submission, score(question, submission), **facts)


@dataclass(frozen=True, slots=True)
class Run:
    name: str
    questions: Sequence[Question]
    outcomes: Sequence[Outcome]
    """One for each question, answered or not."""
    record: dict[str, Any]
    """The settings, data and versions that made it."""

    @property
    def measures(self) -> list[str]:
        """Those that were taken and that say something about these questions."""
        supported = any(question.docs for question in self.questions)
        return [name for name in self.outcomes[0].scores if supported or not MEASURES[name].needs_docs]

    def values(self, measure: str) -> list[float]:
        return [outcome.scores[measure] for outcome in self.outcomes]

    def mean(self, measure: str) -> float:
        return mean(self.values(measure))

    def mean_bytes(self) -> float:
        """Of a submitted sentence, with whatever the strategy added to it."""
        sizes = [size(one.text) for outcome in self.outcomes for one in outcome.submission.get("submitted", ())]
        return mean(sizes or [0])

    def cpu_seconds(self) -> float:
        return sum(outcome.cpu_seconds for outcome in self.outcomes)

    def recall(self) -> dict[str, float]:
        """The share of questions for which something right is left after each stage."""
        stages = max((outcome.recalled for outcome in self.outcomes), key=len)
        early = {stage: mean(float(o.recalled.get(stage, False)) for o in self.outcomes) for stage in stages}
        lists = {stage: self.values(name) for stage, name in LAST_STAGES.items() if name in self.measures}
        return early | {stage: mean(float(value > 0) for value in values) for stage, values in lists.items()}

    def summary(self, seed: int = 0) -> dict[str, Any]:
        times = [1000 * outcome.seconds for outcome in self.outcomes if outcome.seconds is not None]
        return {
            "questions": len(self.questions),
            **{name: self.mean(name) for name in self.measures},
            "intervals": {name: interval(self.values(name), seed) for name in self.measures},
            "recall": self.recall(),
            "unanswered": sum(not outcome.answered for outcome in self.outcomes),
            "median_ms": median(times) if times else None,
            "p95_ms": float(np.percentile(times, 95)) if times else None,
            "seed": seed,
            **self.record,
        }

    def details(self) -> list[dict[str, Any]]:
        """A row for each question."""
        return [
            {
                "id": question.id,
                "question": question.text,
                "answered": outcome.answered,
                **outcome.scores,
                "recalled": outcome.recalled,
                "answers": [{"doc": one.doc, "text": one.text} for one in outcome.submission["exact"]],
                "sentences": [{"doc": one.doc, "text": one.text} for one in outcome.submission.get("sentence", ())],
            }
            for question, outcome in zip(self.questions, self.outcomes, strict=True)
        ]


def summary_table(summary: dict[str, Any]) -> Table:
    rows = [
        [MEASURES[name].title, f"{summary[name]:.3f}", f"{low:.3f} to {high:.3f}"]
        for name, (low, high) in summary["intervals"].items()
    ]
    rows += [[f"Recall, {stage}", f"{share:.3f}", ""] for stage, share in summary["recall"].items()]
    rows += [["Unanswered", str(summary["unanswered"]), ""]]
    if summary["median_ms"] is not None:
        rows += [
            ["Median ms", f"{summary['median_ms']:.0f}", ""],
            ["95th percentile ms", f"{summary['p95_ms']:.0f}", ""],
        ]
    return Table(caption(summary["questions"], summary["settings"]), ["Measure", "Value", "95% interval"], rows)


def caption(questions: int, settings: dict[str, Any]) -> str:
    given = ", ".join(f"{name} {value}" for name, value in settings.items() if value is not None)
    return f"{questions:,} question{'s' * (questions != 1)}: {given}"
