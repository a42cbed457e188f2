"""MARS (Orăsan, Evans and Mitkov, 2000): an agreement filter, then the sum of 14 antecedent indicators."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from coref import filters, phrases
from coref.confidence import AS_IT_IS, Calibration
from coref.discourse import Choices, Discourse
from coref.errors import AnaphoraError
from coref.lexicon import word_set
from coref.phrases import COMMON, MODIFIER, NAME, OBJECT, OBLIQUE, PRONOUN, SUBJECT

INDICATING_VERBS = word_set(
    "analyse analyze assess check consider cover define describe develop discuss examine explore highlight identify "
    "illustrate investigate outline present report review show study summarise summarize survey synthesise"
)
INDICATING_NOUNS = word_set("chapter section table figure paper report manual article page appendix document guide")
CONNECTIVES = word_set("and or but then before after until while")
TERMS = 10
"""A text's terms are its commonest nouns, up to this many."""


def _numbered(keys: Iterable[Hashable]) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


class Indicators:
    """Each indicator gives every pair of a pronoun and a candidate the number of its outcome."""

    def __init__(self, discourse: Discourse) -> None:
        self.discourse, self.syntax, self.phrases = discourse, discourse.syntax, discourse.phrases
        self.p, self.n = discourse.pronoun, discourse.candidate

    def _each(self, values: Iterable[int]) -> np.ndarray:
        """A value for each phrase, laid out as the candidates are."""
        return np.fromiter(values, int)[self.discourse.candidates]

    @cached_property
    def _nouns(self) -> list[str]:
        """Each phrase's head noun. A pronoun has none."""
        lemmas, entities = self.syntax.lemmas, self.discourse.entities
        named = (self.phrases[e] if n.kind == NAME else n for n, e in zip(self.phrases, entities, strict=True))
        return [lemmas[n.head] if n.kind in (NAME, COMMON) else "" for n in named]

    @cached_property
    def _noun_numbers(self) -> np.ndarray:
        return _numbered(["", *self._nouns])[1:]

    def first_noun_phrase(self) -> np.ndarray:
        every = self.discourse.every
        opening = every.first[every.sentence.searchsorted(self.n.sentence).clip(max=len(self.phrases) - 1)]
        return self.n.first <= opening

    def indicating_verbs(self) -> np.ndarray:
        lemmas = self.syntax.lemmas
        return self._each(n.role == OBJECT and lemmas[n.governor] in INDICATING_VERBS for n in self.phrases)

    def indicating_noun_phrases(self) -> np.ndarray:
        lemmas = self.syntax.lemmas
        return self._each(
            n.role == OBJECT and n.subject >= 0 and lemmas[n.subject] in INDICATING_NOUNS for n in self.phrases
        )

    def lexical_reiteration(self) -> np.ndarray:
        nouns, size = self._noun_numbers, len(self.phrases) + 1
        uses = np.sort(self.discourse.every.paragraph.astype(int) * size + nouns)
        noun = nouns[self.discourse.candidates]
        wanted = self.p.paragraph.astype(int) * size + noun
        repeats = (
            uses.searchsorted(wanted, "right") - uses.searchsorted(wanted) - (self.n.paragraph == self.p.paragraph)
        )
        return np.minimum(repeats, 2) * (noun > 0)

    def section_heading(self) -> np.ndarray:
        if not self.syntax.headings:
            return np.zeros_like(self.n.head)
        heading: set[str] = set()
        above, paragraph = [], -1
        for n, noun in zip(self.phrases, self._nouns, strict=True):
            if n.in_heading and noun:
                heading, paragraph = (heading if n.paragraph == paragraph else set()) | {noun}, n.paragraph
            above.append(heading)
        rows = zip(self.discourse.pronouns, self.discourse.candidates.tolist(), strict=True)
        return np.array([[self._nouns[other] in above[pronoun] for other in row] for pronoun, row in rows])

    def collocation_pattern(self) -> np.ndarray:
        """The candidate, or its noun anywhere, has the pronoun's role with the pronoun's verb."""
        size, candidates = len(self.phrases) + 1, self.discourse.candidates
        patterns = _numbered((self.syntax.lemmas[n.governor], n.role) for n in self.phrases)
        own, nouns = patterns[self.discourse.pronouns, None], self._noun_numbers
        seen = np.sort(patterns * size + nouns)
        wanted = own * size + nouns[candidates]
        elsewhere = (seen.take(seen.searchsorted(wanted), mode="clip") == wanted) & (nouns[candidates] > 0)
        return (elsewhere | (patterns[candidates] == own)) & ((self.p.role == SUBJECT) | (self.p.role == OBJECT))

    def immediate_reference(self) -> np.ndarray:
        """(You) V1 NP ... con (you) V2 it."""
        lower, p, n = self.syntax.lower, self.p, self.n
        objects = (p.role == OBJECT) & (n.role == OBJECT) & (p.sentence == n.sentence) & (n.governor < p.governor)
        for row, column in np.argwhere(objects).tolist():
            between = lower[n.last[row, column] + 1 : p.governor[row, 0]]
            same_subject = p.subject[row, 0] in (-1, n.subject[row, column]) or between[-1:] == ["you"]
            objects[row, column] = same_subject and not CONNECTIVES.isdisjoint(between[-3:])
        return objects

    def sequential_instructions(self) -> np.ndarray:
        """To V1 NP1, V2 NP2. (Sentence.) To V3 it, V4 NP4."""
        syntax = self.syntax
        purposes = np.array(
            [
                n.role == OBJECT
                and syntax.deps[n.governor] == "advcl"
                and syntax.words[syntax.left[n.governor]] == "To"
                for n in self.phrases
            ]
        )
        both = purposes[self.discourse.pronouns, None] & purposes[self.discourse.candidates]
        return both & (self.n.sentence < self.p.sentence)

    def term_preference(self) -> np.ndarray:
        terms = {noun for noun, uses in Counter(filter(None, self._nouns)).most_common(TERMS) if uses > 1}
        return self._each(noun in terms for noun in self._nouns)

    def definiteness(self) -> np.ndarray:
        n = self.n
        definite = (
            (n.determiner == phrases.DEFINITE) | (n.determiner == phrases.DEICTIC) | (n.determiner == phrases.POSSESSED)
        )
        return (n.kind > NAME) & ~definite

    def non_prepositional(self) -> np.ndarray:
        return (self.n.role == OBLIQUE) | (self.n.role == MODIFIER)

    def referential_distance(self) -> np.ndarray:
        return np.minimum(np.abs(self.p.sentence - self.n.sentence), 3)

    def penalise_pronoun(self) -> np.ndarray:
        return self.n.kind == PRONOUN

    def syntactic_parallelism(self) -> np.ndarray:
        return self.n.role == self.p.role


class Indicator(NamedTuple):
    apply: Callable[[Indicators], np.ndarray]
    values: dict[str, float]
    """The paper's value for each outcome. It gives none for PP and SP, which take the smallest step."""


INDICATORS = {
    "Def": Indicator(Indicators.definiteness, {"definite": 0, "indefinite": -1}),
    "FNP": Indicator(Indicators.first_noun_phrase, {"no": 0, "yes": 1}),
    "IV": Indicator(Indicators.indicating_verbs, {"no": 0, "yes": 1}),
    "IN": Indicator(Indicators.indicating_noun_phrases, {"no": 0, "yes": 1}),
    "Rei": Indicator(Indicators.lexical_reiteration, {"never": 0, "once": 1, "more": 2}),
    "SH": Indicator(Indicators.section_heading, {"no": 0, "yes": 1}),
    "NPN": Indicator(Indicators.non_prepositional, {"plain": 0, "prepositional": -1}),
    "CPP": Indicator(Indicators.collocation_pattern, {"no": 0, "yes": 2}),
    "IR": Indicator(Indicators.immediate_reference, {"no": 0, "yes": 2}),
    "SI": Indicator(Indicators.sequential_instructions, {"no": 0, "yes": 2}),
    "RD": Indicator(Indicators.referential_distance, {"same": 2, "previous": 1, "second": 0, "further": -1}),
    "TP": Indicator(Indicators.term_preference, {"no": 0, "yes": 1}),
    "SP": Indicator(Indicators.syntactic_parallelism, {"no": 0, "yes": 1}),
    "PP": Indicator(Indicators.penalise_pronoun, {"noun": 0, "pronoun": -1}),
}
OUTCOMES = [f"{name} {outcome}" for name, indicator in INDICATORS.items() for outcome in indicator.values]
"""The 31 genes of a chromosome."""
PAPER_VALUES = np.array([value for indicator in INDICATORS.values() for value in indicator.values.values()], float)
_FIRST_GENES = np.cumsum([0, *(len(indicator.values) for indicator in INDICATORS.values())])[:-1]


def apply_indicators(discourse: Discourse) -> np.ndarray:
    """The outcome for each pronoun, candidate and indicator."""
    indicators = Indicators(discourse)
    return np.stack([indicator.apply(indicators) for indicator in INDICATORS.values()], -1)


def genes(discourse: Discourse) -> np.ndarray:
    """Those outcomes as places in `OUTCOMES`."""
    return apply_indicators(discourse) + _FIRST_GENES


def eligible(discourse: Discourse) -> np.ndarray:
    """The earlier candidates that pass the agreement filter, less the pronouns that are a bridge to nothing."""
    p, n = discourse.pronoun, discourse.candidate
    allowed = filters.agreement(discourse, discourse.present & (n.last < p.head))
    stranded = np.zeros(len(discourse.phrases), bool)
    for row, number in enumerate(discourse.pronouns):
        allowed[row] &= ~stranded[discourse.candidates[row]]
        stranded[number] = not allowed[row].any()
    return allowed


def highest(scores: np.ndarray) -> np.ndarray:
    """The place of the highest score along the last axis. A tie goes to the most recent candidate."""
    return scores.shape[-1] - 1 - scores[..., ::-1].argmax(-1)


def bridge(discourse: Discourse, scores: np.ndarray) -> Choices:
    """Each pronoun's best eligible candidate or, if that is a pronoun, its antecedent."""
    allowed = eligible(discourse)
    scores = np.where(allowed, scores, -1e9)
    best = discourse.candidates[np.arange(len(scores)), highest(scores)]
    shares = 1 / np.exp(scores - scores.max(1, keepdims=True)).sum(1)
    choices: Choices = {}
    for row in np.flatnonzero(allowed.any(1)).tolist():
        choices[discourse.pronouns[row]] = discourse.referent(int(best[row]), choices).passed_on(float(shares[row]))
    return choices


def choose(discourse: Discourse, values: np.ndarray = PAPER_VALUES) -> Choices:
    return bridge(discourse, values[genes(discourse)].sum(-1))


def write_values(path: Path, values: np.ndarray, calibration: Calibration) -> None:
    content = {"values": dict(zip(OUTCOMES, values.tolist(), strict=True)), "calibration": calibration}
    try:
        path.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")
    except OSError as error:
        raise AnaphoraError(f"Cannot write {path}: {error.strerror}.") from error


def read_values(path: Path) -> tuple[np.ndarray, Calibration]:
    """Tuned outcome values, in the order of `OUTCOMES`, and their calibration."""
    try:
        content = json.loads(path.read_bytes())
        values = np.array([float(content["values"][outcome]) for outcome in OUTCOMES])
        calibration = np.array(content.get("calibration", AS_IT_IS), float)
        if not np.isfinite([*values, np.interp(0, *calibration)]).all():
            raise ValueError("a value is not finite")
    except OSError as error:
        raise AnaphoraError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError) as error:
        raise AnaphoraError(f"{path} does not hold MARS values ({error!r}). Make it with: qa train mars") from error
    return values, calibration.tolist()
