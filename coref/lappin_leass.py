"""Lappin and Leass's (1994) algorithm, with the salience weights of Table 4 in Watson, Preiss and Briscoe."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from coref import filters
from coref.discourse import Choice, Choices, Discourse, Phrases
from coref.lexicon import ANY, HUMAN
from coref.phrases import EXISTENTIAL, INDIRECT, OBJECT, OBLIQUE, SUBJECT

FACTORS = {
    "sentence recency": (100, lambda n: True),
    "subject emphasis": (80, lambda n: n.role == SUBJECT),
    "existential emphasis": (70, lambda n: n.role == EXISTENTIAL),
    "accusative emphasis": (50, lambda n: n.role == OBJECT),
    "indirect object and oblique emphasis": (40, lambda n: (n.role == INDIRECT) | (n.role == OBLIQUE)),
    "head noun emphasis": (80, lambda n: n.embedded == 0),
    "non-adverbial emphasis": (50, lambda n: n.adverbial == 0),
}
PARALLELISM = 35
CATAPHORA = -175

_WEIGHTS = [
    sum(weight for bit, (weight, _) in enumerate(FACTORS.values()) if factors >> bit & 1)
    for factors in range(1 << len(FACTORS))
]
_LEAD = 60
"""The lead in salience that makes one class e times as likely as another."""


def _factors(n: Phrases) -> np.ndarray:
    """The factors that apply to each phrase, as the bits of a set."""
    return np.asarray(sum(applies(n) * (1 << bit) for bit, (_, applies) in enumerate(FACTORS.values())))


def salience(n: Phrases) -> np.ndarray:
    """That of each phrase alone, in its own sentence."""
    return np.take(_WEIGHTS, _factors(n))


@dataclass(slots=True)
class _Class:
    """The phrases found so far to corefer.

    Its salience sums, for each sentence, the factors that apply to any member there, and halves with each sentence.
    """

    agreement: int = ANY
    sentence: int = 0
    factors: int = 0
    earlier: float = 0.0

    def salience(self, sentence: int) -> float:
        return (self.earlier + _WEIGHTS[self.factors]) * 0.5 ** (sentence - self.sentence)

    def add(self, factors: int, sentence: int) -> None:
        if sentence > self.sentence:
            self.earlier, self.sentence, self.factors = self.salience(sentence), sentence, 0
        self.factors |= factors


def choose(discourse: Discourse) -> Choices:
    p, n = discourse.pronoun, discourse.candidate
    barred = discourse.present & filters.non_coreferent(p, n)
    allowed = filters.bound(discourse, filters.agreement(discourse, discourse.present & ~barred))
    local = PARALLELISM * (n.role == p.role) + (n.head > p.head) * (CATAPHORA + salience(n))
    rows, entities = {number: row for row, number in enumerate(discourse.pronouns)}, discourse.entities
    classes: defaultdict[int, _Class] = defaultdict(_Class)
    choices: Choices = {}

    def resolve(number: int, row: int) -> None:
        pronoun, candidates = discourse.phrases[number], discourse.candidates[row]
        # What a filter says of one phrase holds for its whole class.
        excluded = {
            entities[discourse.referent(other, choices).antecedent] for other in candidates[barred[row]].tolist()
        }
        best: dict[int, tuple[float, int, Choice]] = {}
        for other, weight in zip(candidates[allowed[row]].tolist(), local[row, allowed[row]].tolist(), strict=True):
            choice = discourse.referent(other, choices)
            entity = entities[choice.antecedent]
            if choice.strength and entity not in excluded and classes[entity].agreement & pronoun.likely:
                entry = (classes[entity].salience(pronoun.sentence) + weight, -abs(number - other), choice)
                best[entity] = max(entry, best.get(entity, entry))
        if best:
            top, _, choice = max(best.values())
            share = 1 / sum(math.exp((score - top) / _LEAD) for score, _, _ in best.values())
            choices[number] = choice.passed_on(share)
            if pronoun.likely & HUMAN:
                classes[entities[choice.antecedent]].agreement = pronoun.likely

    for number, factors in enumerate(_factors(discourse.every).tolist()):
        if number in rows:
            resolve(number, rows[number])
        classes[entities[discourse.referent(number, choices).antecedent]].add(
            factors, discourse.phrases[number].sentence
        )
    return choices
