"""MARS on annotated texts with its indicators computed once, so that any outcome values are judged in a moment."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from coref import genetic, mars
from coref.confidence import Calibration
from coref.discourse import Choice, Choices, Discourse
from coref.errors import AnaphoraError
from coref.pipeline import Pipeline
from coref.resolvers import PAPERS_WINDOW
from eval.pronouns.corpora import Annotated, Parsed
from eval.pronouns.measures import reliability, share


class _Pronoun(NamedTuple):
    """One that MARS attempts, with its eligible candidates, the most recent first."""

    genes: np.ndarray
    leads_to: list[int]
    """The number of each candidate's full phrase or, for a pronoun, of itself."""
    number: int
    right: list[int]
    """The full phrases that are right for it."""
    exactly_right: list[int]


def _pronouns(text: Annotated, discourse: Discourse, first: int) -> Iterator[_Pronoun]:
    """Phrases are numbered from `first`, so that no two texts share a number."""
    genes, allowed, anaphors = mars.genes(discourse), mars.eligible(discourse), set(text.anaphors)
    mentions = [discourse.mention(number) for number in range(len(discourse.phrases))]
    themselves: Choices = {}
    reached: dict[int, set[int]] = {}
    for row in np.flatnonzero(allowed.any(1)).tolist():
        number, columns = discourse.pronouns[row], np.flatnonzero(allowed[row])[::-1]
        leads_to = [
            discourse.referent(other, themselves).antecedent for other in discourse.candidates[row, columns].tolist()
        ]
        themselves[number] = Choice(number, 1.0)
        reached[number] = set().union(*(reached.get(other, {other}) for other in leads_to))
        start = mentions[number].start
        right = [other for other in reached[number] if start in anaphors and text.is_right(start, mentions[other])]
        yield _Pronoun(
            genes[row, columns],
            [first + other for other in leads_to],
            first + number,
            [first + other for other in right],
            [first + other for other in right if text.is_right(start, mentions[other], strict=True)],
        )


class Trial:
    def __init__(self, parsed: Iterable[Parsed], it_filter: bool = True) -> None:
        pronouns: list[_Pronoun] = []
        self._phrases = self.anaphors = self.attempted = 0
        """`attempted` counts the pronouns that MARS takes to be anaphoric."""
        for text, doc in parsed:
            discourse = Discourse(doc, PAPERS_WINDOW, it_filter)
            pronouns += _pronouns(text, discourse, self._phrases) if discourse.pronouns else ()
            self._phrases += len(discourse.phrases)
            self.anaphors += len(text.anaphors)
            self.attempted += sum(text.judges(discourse.mention(number).start) for number in discourse.pronouns)
        self.most_exactly = sum(bool(pronoun.exactly_right) for pronoun in pronouns)
        self.most = sum(bool(pronoun.right) for pronoun in pronouns)
        """The most that any values could resolve, when a phrase's head is enough."""
        self._sizes = np.array([len(pronoun.leads_to) for pronoun in pronouns], int)
        self._starts = self._sizes.cumsum() - self._sizes
        self._numbers = np.array([pronoun.number for pronoun in pronouns], int)
        self._leads_to = np.array([other for pronoun in pronouns for other in pronoun.leads_to], int)
        self._right = np.array([row * self._phrases + n for row, p in enumerate(pronouns) for n in p.right], int)
        # Candidates with the same outcomes must get the very same score, for the tie to go to the most recent.
        genes = np.vstack([np.zeros((0, len(mars.INDICATORS)), int), *(pronoun.genes for pronoun in pronouns)])
        patterns, self._pattern = np.unique(genes, axis=0, return_inverse=True)
        self._outcomes = np.eye(len(mars.OUTCOMES))[patterns].sum(1)

    def resolved(self, population: np.ndarray) -> np.ndarray:
        """How many pronouns each row of outcome values resolves: the paper's fitness."""
        return np.array([self._follow(scores[self._pattern]) for scores in population @ self._outcomes.T])

    def _follow(self, scores: np.ndarray) -> int:
        """How many pronouns are resolved when each candidate has this score."""
        best = np.flatnonzero(scores == np.maximum.reduceat(scores, self._starts).repeat(self._sizes))
        antecedents = np.arange(self._phrases)
        found = self._leads_to[best[best.searchsorted(self._starts)]]
        while (antecedents[self._numbers] != found).any():
            antecedents[self._numbers] = found
            found = antecedents[found]
        return int((found[self._right // self._phrases] == self._right % self._phrases).sum())

    def count(self, values: np.ndarray) -> int:
        return int(self.resolved(values[None])[0])

    def count_at_random(self, seed: int) -> int:
        return self._follow(np.random.default_rng(seed).random(len(self._leads_to)))

    def success_rate(self, values: np.ndarray) -> float:
        return share(self.count(values), self.attempted)

    def tune(self, seed: int = 0) -> np.ndarray:
        return genetic.evolve(self.resolved, len(mars.OUTCOMES), seed=seed).round(4)


def calibrate(choose: Callable[[Discourse], Choices], parsed: Sequence[Parsed], window: int | None) -> Calibration:
    """How often a chooser is right at each strength, made never to fall as strength rises."""
    resolver = Pipeline(choose, window=window)
    strengths, right, _ = reliability((text, resolver.resolve(doc)) for text, doc in parsed)
    rising = (np.maximum.accumulate(right) + np.minimum.accumulate(right[::-1])[::-1]) / 2
    return np.round([strengths, rising], 3).tolist()


def tuned_mars(parsed: Sequence[Parsed], seed: int) -> tuple[np.ndarray, Calibration]:
    trial = Trial(parsed)
    if not trial.most:
        raise AnaphoraError(
            "No annotated pronoun has its antecedent among MARS's candidates, so there is nothing to tune."
        )
    values = trial.tune(seed)
    return values, calibrate(partial(mars.choose, values=values), parsed, PAPERS_WINDOW)
