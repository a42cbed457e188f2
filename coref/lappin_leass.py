"""Lappin and Leass's (1994) algorithm, with the salience weights of Table 4 in Watson, Preiss and Briscoe."""

from __future__ import annotations

import math
from collections import defaultdict

import numpy as np

from coref import filters
from coref.discourse import Choice, Choices, Discourse, Phrases
from coref.lexicon import ANY, HUMAN
from coref.phrases import EXISTENTIAL, INDIRECT, OBJECT, OBLIQUE, PRONOUN, ROLES, SUBJECT

SENTENCE_RECENCY = 100
SUBJECT_EMPHASIS = 80
EXISTENTIAL_EMPHASIS = 70
ACCUSATIVE_EMPHASIS = 50
INDIRECT_OBJECT_AND_OBLIQUE_EMPHASIS = 40
HEAD_NOUN_EMPHASIS = 80
NON_ADVERBIAL_EMPHASIS = 50
PARALLELISM = 35
CATAPHORA = -175

_ROLE_EMPHASIS = np.zeros(len(ROLES))
_ROLE_EMPHASIS[[SUBJECT, EXISTENTIAL, OBJECT]] = SUBJECT_EMPHASIS, EXISTENTIAL_EMPHASIS, ACCUSATIVE_EMPHASIS
_ROLE_EMPHASIS[[INDIRECT, OBLIQUE]] = INDIRECT_OBJECT_AND_OBLIQUE_EMPHASIS
_LEAD = 60
"""The lead in salience that makes one class e times as likely as another."""


def salience(n: Phrases) -> np.ndarray:
    """What each phrase adds to its class's salience, in its own sentence."""
    emphasis = HEAD_NOUN_EMPHASIS * (1 - n.embedded) + NON_ADVERBIAL_EMPHASIS * (1 - n.adverbial)
    return SENTENCE_RECENCY + _ROLE_EMPHASIS[n.role] + emphasis


class _Class:
    """The phrases found so far to corefer. Their salience is summed, and halves with each sentence."""

    def __init__(self) -> None:
        self.value, self.sentence, self.agreement = 0.0, 0, ANY

    def salience(self, sentence: int) -> float:
        return self.value * 0.5 ** (sentence - self.sentence)

    def add(self, value: float, sentence: int) -> None:
        self.value, self.sentence = self.salience(sentence) + value, sentence


def choose(discourse: Discourse) -> Choices:
    p, n = discourse.pronoun, discourse.candidate
    barred = discourse.present & filters.non_coreferent(p, n)
    follows = n.head > p.head
    allowed = filters.agreement(discourse, discourse.present & ~barred)
    bound = allowed & filters.binds(p, n)
    allowed = np.where(bound.any(1, keepdims=True), bound, allowed)
    local = PARALLELISM * (n.role == p.role) + follows * (CATAPHORA + salience(n))

    rows = {number: row for row, number in enumerate(discourse.pronouns)}
    entities = discourse.entities
    classes: defaultdict[int, _Class] = defaultdict(_Class)
    choices: Choices = {}
    for number, (phrase, value) in enumerate(zip(discourse.phrases, salience(discourse.every).tolist(), strict=True)):
        if (row := rows.get(number)) is not None:
            candidates = discourse.candidates[row]
            # What a filter says of one phrase holds for its whole class.
            excluded = {entities[discourse.referent(other, choices).antecedent] for other in candidates[barred[row]].tolist()}
            best: dict[int, tuple[float, int, Choice]] = {}
            for other, bonus in zip(candidates[allowed[row]].tolist(), local[row, allowed[row]].tolist(), strict=True):
                choice = discourse.referent(other, choices)
                entity = entities[choice.antecedent]
                if choice.strength and entity not in excluded and classes[entity].agreement & phrase.likely:
                    entry = (classes[entity].salience(phrase.sentence) + bonus, -abs(number - other), choice)
                    best[entity] = max(entry, best.get(entity, entry))
            if best:
                top, _, choice = max(best.values())
                share = 1 / sum(math.exp((score - top) / _LEAD) for score, _, _ in best.values())
                choices[number] = Choice(choice.antecedent, share * math.sqrt(choice.strength))
                if phrase.likely & HUMAN:
                    classes[entities[choice.antecedent]].agreement = phrase.likely
        classes[entities[discourse.referent(number, choices).antecedent]].add(value, phrase.sentence)
    return choices
