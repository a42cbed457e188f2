"""The tables and the figure of Orăsan, Evans and Mitkov, with genres in place of their manuals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np

from coref import mars
from eval.pronouns.corpora import Parsed
from eval.pronouns.measures import share
from eval.pronouns.scores import figure
from eval.pronouns.tuning import Trial
from eval.tables import Table


class Genre:
    """MARS on one genre's texts. Each pair holds a figure without the "it" filter, then one with it."""

    def __init__(self, parsed: Sequence[Parsed], training: Sequence[Parsed], seed: int) -> None:
        self.words = sum(not (token.is_punct or token.is_space) for _, doc in parsed for token in doc)
        self.trials = Trial(parsed, it_filter=False), Trial(parsed)
        self.values = [trial.tune(seed) for trial in self.trials]
        halves = parsed[::2], parsed[1::2]
        folds = [(training, parsed)] if training else [halves, halves[::-1]] if len(parsed) > 1 else []
        self.held_out = [
            share(
                sum(
                    Trial(scored, it_filter).count(Trial(tuned_on, it_filter).tune(seed)) for tuned_on, scored in folds
                ),
                trial.attempted if folds else 0,
            )
            for it_filter, trial in zip((False, True), self.trials, strict=True)
        ]


def _percent(value: float) -> str:
    return figure(100 * value, ".1f")


def texts_table(genres: Mapping[str, Genre]) -> Table:
    rows = [
        [name, *map(str, (genre.words, genre.trials[0].anaphors, *(trial.attempted for trial in genre.trials)))]
        for name, genre in genres.items()
    ]
    return Table("The texts (Table 1)", ["Genre", "Words", "Anaphors", "Pronouns", "After the it filter"], rows)


def importance_table(genres: Mapping[str, Genre], tuned: bool) -> Table:
    def importance(genre: Genre, indicator: str) -> float:
        trial, values = genre.trials[0], genre.values[0] if tuned else mars.PAPER_VALUES
        kept = [outcome.split()[0] != indicator for outcome in mars.OUTCOMES]
        return 1 - share(trial.count(values * kept), trial.count(values))

    rows = [[name, *(_percent(importance(genre, name)) for genre in genres.values())] for name in mars.INDICATORS]
    caption = f"Relative importance, {'tuned (Table 3)' if tuned else 'untuned (Table 2)'}"
    return Table(caption, ["Indicator", *genres], rows, "The percentage of the success rate that is lost without it.")


def success_table(genres: Mapping[str, Genre], seed: int) -> Table:
    rows = []
    for name, genre in genres.items():
        plain = genre.trials[0]
        rates = [
            *(trial.success_rate(mars.PAPER_VALUES) for trial in genre.trials),
            *(trial.success_rate(values) for trial, values in zip(genre.trials, genre.values, strict=True)),
            *genre.held_out,
            *(share(most, plain.anaphors) for most in (plain.most_exactly, plain.most)),
            plain.success_rate(np.zeros(len(mars.OUTCOMES))),
            share(plain.count_at_random(seed), plain.attempted),
        ]
        rows.append([name, *map(_percent, rates)])
    runs = [f"{run}{it}" for run in ("Untuned", "Tuned here", "Held out") for it in ("", " w/o it")]
    note = (
        "Success rate is the percentage resolved of the pronouns taken to be anaphoric. As in the paper, "
        "'tuned here' is scored on the texts it was tuned on. The upper bounds are percentages of the anaphors."
    )
    return Table(
        "Success rates (Table 4)", ["Genre", *runs, "Max strict", "Max partial", "Recent", "Random"], rows, note
    )


def cross_table(genres: Mapping[str, Genre]) -> Table:
    rows = [
        [name, *(_percent(scored.trials[0].success_rate(source.values[0])) for scored in genres.values())]
        for name, source in genres.items()
    ]
    return Table("Cross-evaluation (Table 5)", ["Values from", *genres], rows)


def mars_tables(genres: Mapping[str, Genre], seed: int) -> list[Table]:
    importance = [importance_table(genres, tuned) for tuned in (False, True)]
    return [texts_table(genres), *importance, success_table(genres, seed), cross_table(genres)]


def plot(name: str, values: np.ndarray) -> str:
    """An SVG bar chart of outcome values. Only differences within an indicator count, so each is centred on 0."""
    indicators = np.array([outcome.split()[0] for outcome in mars.OUTCOMES])
    centred = values - [values[indicators == indicator].mean() for indicator in indicators]
    lines = [f'<text x="10" y="20" font-weight="bold">Normalised outcome values: {escape(name)}</text>']
    for row, (outcome, value) in enumerate(zip(mars.OUTCOMES, centred / np.abs(centred).max(), strict=True)):
        y, left, colour = 36 + 18 * row, 400 + 200 * min(value, 0), "#2166ac" if value > 0 else "#b2182b"
        lines += [
            f'<text x="10" y="{y + 11}">{outcome}</text>',
            f'<text x="180" y="{y + 11}" text-anchor="end">{value:.2f}</text>',
            f'<rect x="{left:.1f}" y="{y}" width="{200 * abs(value):.1f}" height="14" fill="{colour}"/>',
        ]
    size = f'width="620" height="{46 + 18 * len(values)}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([opening, f'<rect {size} fill="white"/>', *lines, "</svg>\n"])
