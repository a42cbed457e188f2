"""The questions on which two runs differ, and the links that made them differ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from eval.judging import Question
from eval.measures import MEASURES
from eval.responses import Response
from eval.runs import Run
from qa.answering.results import CitedLink


class Side(NamedTuple):
    """What one run made of a question."""

    name: str
    value: float
    responses: Sequence[Response]
    verdicts: Sequence[bool]

    def ahead(self) -> list[Response]:
        """The wrong responses above the first right one."""
        return [one for one, _ in takewhile(lambda pair: not pair[1], zip(self.responses, self.verdicts, strict=True))]


class Cause(NamedTuple):
    """Links that only one side used, in a sentence whose move changed the score."""

    side: Side
    response: Response
    right: bool
    links: Sequence[CitedLink]


class Change(NamedTuple):
    question: Question
    before: Side
    after: Side

    @property
    def difference(self) -> float:
        return self.after.value - self.before.value

    def causes(self) -> list[Cause]:
        """Links that lifted a right response on the better side or a wrong one on the worse. Failing those, others."""
        causes, best = list(self._differing()), max(self.before.value, self.after.value)
        return [cause for cause in causes if cause.right == (cause.side.value == best)] or causes

    def _differing(self) -> Iterator[Cause]:
        """The sentences that moved are the better side's first right one, and those that pass it on the other side."""
        worse, better = sorted((self.before, self.after), key=lambda side: side.value)
        first_right = better.responses[len(better.ahead()) :][:1] or better.responses[:1]
        passing = {one.place for one in worse.ahead()} - {one.place for one in better.ahead()}
        moved = passing | {one.place for one in first_right}
        for side, other in (self.after, self.before), (self.before, self.after):
            seen = {(one.place, link.anaphor, link.antecedent) for one in other.responses for link in one.links}
            for one, right in zip(side.responses, side.verdicts, strict=True):
                links = [link for link in one.links if (one.place, link.anaphor, link.antecedent) not in seen]
                if links and one.place in moved:
                    yield Cause(side, one, right, links)
                    seen |= {(one.place, link.anaphor, link.antecedent) for link in links}


def changes(baseline: Run, run: Run, measure: str) -> list[Change]:
    """Largest gain first."""
    judge = MEASURES[measure]

    def side(of: Run, number: int) -> Side:
        responses = of.outcomes[number].submission[judge.kind][: 1 if judge.of_first else None]
        verdicts = judge.verdicts(of.questions[number], responses)
        return Side(of.name, of.outcomes[number].scores[measure], responses, verdicts)

    pairs = enumerate(zip(baseline.values(measure), run.values(measure), strict=True))
    found = [Change(run.questions[n], side(baseline, n), side(run, n)) for n, (old, new) in pairs if old != new]
    return sorted(found, key=lambda change: -change.difference)
