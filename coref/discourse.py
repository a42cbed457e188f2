"""A document's phrases, and each pronoun beside its candidates. Every resolver works from this one table."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from coref import nominals
from coref.lexicon import HUMAN, IT, SORTS, THEY
from coref.links import Mention
from coref.nonnominal import non_nominal
from coref.phrases import COMMON, NAME, PRONOUN, SUBJECT, Phrase, find_phrases
from coref.syntax import Syntax

if TYPE_CHECKING:
    from spacy.tokens import Doc

BEFORE, AFTER = 40, 6
"""How many phrases on each side of a pronoun are its candidates."""
WIDTH = 2 + BEFORE + AFTER
"""Before those come two that may lie further off: the topics of its section's heading and of its paragraph."""

Phrases = Phrase[np.ndarray]


class Choice(NamedTuple):
    """The full phrase that a pronoun stands for, by its number, and how strongly the resolver prefers it, from 0 to 1."""

    antecedent: int
    strength: float


Choices = dict[int, Choice]
"""By the pronoun's number. One that is left out has no antecedent."""


class Discourse:
    """Phrases are known by their numbers, in the order of the text.

    `pronoun` holds a column of the pronouns, and `candidate` a row of phrases for each, so that a test of a pair is
    written once, as an expression over the two, and is made for every pair at once.
    """

    def __init__(self, doc: Doc, window: int | None = None, it_filter: bool = False) -> None:
        self.syntax = Syntax(doc)
        self.window = window
        self.phrases = find_phrases(self.syntax)
        self.aliases = nominals.aliases(self.syntax, self.phrases)
        self.names = list(nominals.repeated_names(self.syntax, self.phrases))
        self.descriptions = list(nominals.descriptions(self.syntax, self.phrases, self.aliases))
        self.pronouns: list[int] = []
        self.non_nominal: dict[int, float] = {}
        """Each filtered "it", with the probability that it stands for no noun phrase."""
        for number, phrase in enumerate(self.phrases):
            if phrase.kind == PRONOUN:
                if it_filter and (probability := non_nominal(self.syntax, phrase.head)):
                    self.non_nominal[number] = probability
                else:
                    self.pronouns.append(number)

    def mention(self, number: int) -> Mention:
        syntax, phrase = self.syntax, self.phrases[number]
        start, end = syntax.offsets[phrase.first], syntax.end_offset(phrase.last)
        return Mention(syntax.text(phrase.first, phrase.last), start, end, syntax.offsets[phrase.head])

    def referent(self, number: int, choices: Choices) -> Choice:
        """The full phrase that choosing this one comes to, with no strength if it is a pronoun that has none."""
        alias = self.aliases[number]
        if self.phrases[alias].kind != PRONOUN:
            return Choice(alias, 1.0)
        return choices.get(alias) or Choice(number, float(alias != number))

    @cached_property
    def entities(self) -> list[int]:
        """For each phrase, one that stands for all that are tied to it by name, apposition or a copula."""
        fullest = {link.anaphor: link.antecedent for link in self.names}
        return [fullest.get(alias, alias) for alias in self.aliases]

    @cached_property
    def _table(self) -> np.ndarray:
        """A row for each field of `Phrase`. What one phrase shows of an entity's gender holds for its other phrases."""
        table = np.array(self.phrases, dtype=np.int32).T
        agreement = [phrase.likely for phrase in self.phrases]
        for phrase, entity in zip(self.phrases, self.entities, strict=True):
            named = self.phrases[entity]
            if named.kind == NAME and named.first == named.last and phrase.sort == _PERSON:
                agreement[entity] = agreement[entity] & phrase.likely & HUMAN or phrase.likely
            elif named.kind == NAME and phrase.kind == COMMON:
                overruled = phrase.likely if named.first == named.last and not agreement[entity] & ~HUMAN else 0
                agreement[entity] = agreement[entity] & phrase.likely or overruled or agreement[entity]
        Phrase(*table).likely[:] = [
            agreement[entity] if self.phrases[entity].kind == NAME else phrase.likely
            for phrase, entity in zip(self.phrases, self.entities, strict=True)
        ]
        return table

    @cached_property
    def every(self) -> Phrases:
        return Phrase(*self._table)

    @cached_property
    def pronoun(self) -> Phrases:
        return Phrase(*self._table[:, self.pronouns, None])

    @cached_property
    def candidate(self) -> Phrases:
        return Phrase(*self._table.take(self.candidates, axis=1))

    @cached_property
    def candidates(self) -> np.ndarray:
        """For each pronoun, the numbers of `WIDTH` phrases in the order of the text, with -1 in the empty places."""
        every, pronouns = self.every, np.array(self.pronouns)
        usable = np.ones(len(self.phrases), bool)
        usable[list(self.non_nominal)] = False
        candidates = np.full((len(pronouns), WIDTH), -1)
        classes = every.likely[pronouns]
        for agreement in set(classes.tolist()):
            # Phrases that this pronoun never stands for take no place, so that the rest reach further back.
            never = (every.kind == PRONOUN) & (every.likely != agreement)
            if agreement & (HUMAN | IT):
                never |= (every.kind == COMMON) & (every.possible == THEY)
            pool = np.concatenate([_NOTHING, np.flatnonzero(usable & ~never), _NOTHING])
            rows = classes == agreement
            places = np.searchsorted(pool[BEFORE:-BEFORE], pronouns[rows]) + BEFORE
            candidates[rows, 2:] = pool[places[:, None] + _STEPS]
        topics = np.array(self._topics())
        candidates[:, :2] = np.where(topics < candidates[:, 2:3], topics, -1)
        distance = every.sentence[pronouns, None] - every.sentence[candidates]
        later_pronoun = (candidates > pronouns[:, None]) & (every.kind[np.take(self.aliases, candidates)] == PRONOUN)
        out_of_reach = (distance < 0) | later_pronoun
        if self.window is not None:
            out_of_reach |= (distance > self.window) & (candidates != topics[:, :1])
        candidates[out_of_reach] = -1
        return candidates

    def _topics(self) -> list[tuple[int, int]]:
        """For each pronoun, the first phrase of the heading above it and the first full subject of its paragraph."""
        topics, heading, topic = [], -1, -1
        for number, phrase in enumerate(self.phrases):
            topics.append((heading, topic if self.phrases[topic].paragraph == phrase.paragraph else -1))
            if phrase.kind in (NAME, COMMON) and not phrase.embedded:
                if phrase.in_heading and (heading < 0 or self.phrases[heading].paragraph != phrase.paragraph):
                    heading = number
                elif phrase.role == SUBJECT and topics[-1][1] < 0:
                    topic = number
        return [topics[number] for number in self.pronouns]

    @cached_property
    def present(self) -> np.ndarray:
        return self.candidates >= 0


_PERSON = SORTS.index("person")
_NOTHING = np.full(BEFORE, -1)
_STEPS = np.array([*range(-BEFORE, 0), *range(1, AFTER + 1)])
