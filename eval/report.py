"""A comparison as one HTML page that needs no script, no other file and no network."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from importlib.resources import files
from math import ceil, floor

from jinja2 import Environment, StrictUndefined

from eval.changes import changes
from eval.comparison import SIGNIFICANT, Comparison, label
from eval.judging import DEPTH, reciprocal_rank
from eval.measures import MEASURES
from eval.responses import Response
from eval.runs import Run
from qa.answering.results import CitedLink

STEPS = 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5
"""Between the ticks of an axis."""


def report(comparison: Comparison) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string(files("eval").joinpath("report.html.jinja").read_text("utf-8"))
    baseline, measure = comparison.baseline, comparison.measure
    others = [run for run in comparison.runs if run is not baseline]
    return template.render(
        comparison=comparison,
        table=comparison.table(),
        measure=MEASURES[measure].title,
        significant=SIGNIFICANT,
        ticks=_ticks([end for one in comparison.contrasts.values() for end in (one.low, one.high)]),
        ranks=[(run, _rank_shares(run, measure)) for run in comparison.runs],
        changed=[(run, changes(baseline, run, measure)) for run in others],
        record=json.dumps(comparison.to_json(), indent=2),
        label=label,
        marked=_marked,
    )


def _ticks(values: Sequence[float]) -> list[float]:
    """Round numbers that span these values and 0."""
    low, high = min([0, *values]), max([STEPS[0], *values])
    step = next(step for step in STEPS if high - low <= 5 * step)
    return [number * step for number in range(floor(low / step), ceil(high / step) + 1)]


def _rank_shares(run: Run, measure: str) -> list[float]:
    """The share of questions whose first right response has each rank."""
    judge = MEASURES[measure]
    pairs = zip(run.questions, run.outcomes, strict=True)
    ranks = [reciprocal_rank(judge.verdicts(question, outcome.submission[judge.kind])) for question, outcome in pairs]
    return [ranks.count(1 / rank) / len(ranks) for rank in range(1, DEPTH + 1)]


def _marked(response: Response, links: Sequence[CitedLink]) -> Iterator[tuple[str, CitedLink | None]]:
    """The response's sentence in pieces, each with the link whose anaphor it is."""
    done = 0
    for link in sorted(links, key=lambda link: link.anaphor.start):
        start, end = link.anaphor.start - response.sentence_start, link.anaphor.end - response.sentence_start
        if done <= start and end <= len(response.sentence):
            yield response.sentence[done:start], None
            yield response.sentence[start:end], link
            done = end
    yield response.sentence[done:], None
