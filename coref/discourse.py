"""A document's phrases, and each pronoun beside its candidates. Every resolver works from this one table."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from coref import nominals
from coref.lexicon import SORTS, THEY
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
    """The number of the full phrase that a pronoun stands for, and how strongly it is preferred, from 0 to 1."""

    antecedent: int
    strength: float

    def passed_on(self, share: float) -> Choice:
        """The choice of a pronoun that leans this far towards the phrase whose choice this is."""
        return Choice(self.antecedent, share * self.strength**0.5)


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
        fullest = {link.anaphor: link.antecedent for link in self.names}
        self.entities = [fullest.get(alias, alias) for alias in self.aliases]
        """For each phrase, one that stands for all that are tied to it by name, apposition or a copula."""
        self.descriptions = list(nominals.descriptions(self.syntax, self.phrases, self.entities))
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
    def _table(self) -> np.ndarray:
        """A row for each field of `Phrase`. What one phrase shows of a name's bearer holds for its other phrases."""
        bearers = {number: (n.likely, n.sort) for number, n in enumerate(self.phrases) if n.kind == NAME}
        for number, (phrase, entity) in enumerate(zip(self.phrases, self.entities, strict=True)):
            if entity != number and entity in bearers:
                bearers[entity] = _reconciled(self.phrases[entity], *bearers[entity], phrase)
        table = np.array(self.phrases, dtype=np.int32).T
        every = Phrase(*table)
        every.likely[:], every.sort[:] = zip(
            *(bearers.get(entity, (n.likely, n.sort)) for n, entity in zip(self.phrases, self.entities, strict=True)),
            strict=True,
        )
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
            if agreement != THEY:
                never |= (every.kind != NAME) & (every.possible & agreement == 0)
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


def _reconciled(name: Phrase[int], likely: int, sort: int, other: Phrase[int]) -> tuple[int, int]:
    """The agreement and sort of a name's bearer, given another phrase for it. A lone word's own count for little."""
    lone = name.first == name.last
    if other.kind == COMMON:
        return likely & other.likely or (other.likely if lone else likely), other.sort if lone else sort
    if lone and other.sort == _PERSON:
        return likely & other.likely or other.likely, other.sort
    return likely, sort


_PERSON = SORTS.index("person")
_NOTHING = np.full(BEFORE, -1)
_STEPS = np.array([*range(-BEFORE, 0), *range(1, AFTER + 1)])
