"""Links between full noun phrases: appositions, short names and definite descriptions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from coref import lexicon, wordnet
from coref.lexicon import HUMAN, IT, SORTS, THEY
from coref.phrases import COMMON, DEFINITE, DEICTIC, NAME, PREDICATE, PRONOUN, QUANTIFIER, Phrase, name_start
from coref.syntax import Syntax

DESCRIPTION_REACH = 4
"""How many sentences back a description looks."""

_PERSON, _ORGANISATION, _PLACE = (SORTS.index(sort) for sort in ("person", "organisation", "place"))
_SAID_OF = {
    "ORG": ("company", "organization", "institution", "group"),
    "GPE": ("country", "city", "town", "state", "region"),
    "LOC": ("region",),
    "WORK_OF_ART": ("film", "song", "book", "album", "show", "series"),
    "PERSON": ("person",),
}
"""A name with each entity label can be described as any kind of these."""


class Nominal(NamedTuple):
    """A link from one phrase to an earlier one, by their numbers, and the rule that found it."""

    anaphor: int
    antecedent: int
    kind: Literal["name", "description"]
    rule: str


def aliases(syntax: Syntax, phrases: list[Phrase[int]]) -> list[int]:
    """For each phrase, the one that best names it: "Ana" for "the founder" in "Ana is the founder" or beside it."""
    numbers = {phrase.head: number for number, phrase in enumerate(phrases)}
    best = list(range(len(phrases)))
    for number, phrase in enumerate(phrases):
        if phrase.appositive:
            other = numbers.get(syntax.heads[phrase.head])
        elif phrase.role == PREDICATE and not phrase.conjunct and _equates(syntax, phrase.governor):
            other = numbers.get(phrase.subject)
        else:
            continue
        if other is None or other == number or phrase.kind not in (NAME, COMMON):
            continue
        host = phrases[other]
        if not phrase.possible & host.possible or phrase.kind == host.kind == NAME:
            continue
        if phrase.kind == NAME and host.kind in (COMMON, QUANTIFIER):
            best[other] = number
        elif host.kind != PRONOUN or phrase.kind == COMMON:
            best[number] = other
    return [best[number] for number in best]


def _equates(syntax: Syntax, verb: int) -> bool:
    return syntax.lemmas[verb] in ("be", "become", "remain") and syntax.child(verb, ("neg",)) is None


def name_words(syntax: Syntax, phrase: Phrase[int]) -> tuple[str, ...]:
    """The capitalised words of a name, less its titles."""
    tokens = range(name_start(syntax, phrase.first, phrase.head), phrase.last + 1)
    words = [syntax.lower[t].rstrip(".") for t in tokens if syntax.words[t][0].isupper()]
    while len(words) > 1 and words[0] in lexicon.TITLES:
        del words[0]
    return tuple(words)


def repeated_names(syntax: Syntax, phrases: list[Phrase[int]]) -> Iterator[Nominal]:
    """Each name that repeats or shortens an earlier one, linked to the fullest form."""
    known: dict[tuple[str, ...], Nominal] = {}
    for number, phrase in enumerate(phrases):
        if phrase.kind != NAME or not (words := name_words(syntax, phrase)):
            continue
        full = known.get(words)
        if full and phrase.possible & phrases[full.antecedent].possible:
            known[words] = full._replace(anaphor=number)
            yield known[words]
            continue
        known[words] = Nominal(number, number, "name", "same name")
        for short, rule in _short_forms(words, phrase.sort):
            rival = known.get(short)
            # A short form that is already in use goes on meaning what it meant.
            if rival is None or (rival.anaphor < 0 and rule != "surname"):
                known[short] = Nominal(-1, number, "name", rule)
            elif rival.anaphor < 0:
                known[short] = rival._replace(rule="shared surname")


def _short_forms(words: tuple[str, ...], sort: int) -> Iterator[tuple[tuple[str, ...], str]]:
    if len(words) == 1:
        return
    if sort == _PERSON:
        yield words[-1:], "surname"
        yield words[:1], "given name"
        if len(words) > 2:
            yield (words[0], words[-1]), "surname"
            yield words[-2:], "surname"
        return
    if words[-1] in lexicon.DESIGNATORS:
        yield words[:-1], "firm"
    if len(words) > 2 and words[-2] in lexicon.DESIGNATORS:
        yield words[:-2], "firm"
    yield ("".join(word[0] for word in words),), "initials"


def descriptions(syntax: Syntax, phrases: list[Phrase[int]], alias: list[int]) -> Iterator[Nominal]:
    """Each plain definite description, such as "the company", linked to the earlier phrase that it best describes."""
    meant = list(alias)
    for number, phrase in enumerate(phrases):
        if not _is_description(syntax, phrase) or alias[number] != number:
            continue
        found = []
        for earlier in range(number - 1, max(-1, number - 60), -1):
            candidate = phrases[earlier]
            if phrase.sentence - candidate.sentence > DESCRIPTION_REACH:
                break
            if candidate.clause != phrase.clause and (rule := _describes(syntax, phrase, candidate)):
                named = phrases[meant[earlier]].kind == NAME
                found.append((_RULES.index(rule), not named, candidate.role, -earlier))
        if found:
            rank, *_, nearness = min(found)
            antecedent = meant[-nearness] if phrases[meant[-nearness]].kind != PRONOUN else -nearness
            meant[number] = antecedent
            yield Nominal(number, antecedent, "description", _RULES[rank])


def _is_description(syntax: Syntax, phrase: Phrase[int]) -> bool:
    """Whether it is definite, and lacks the modifiers that would let it stand alone."""
    return (
        phrase.kind == COMMON
        and phrase.determiner in (DEFINITE, DEICTIC)
        and phrase.last == phrase.head <= phrase.first + 2
        and phrase.role != PREDICATE
        and SORTS[phrase.sort] not in ("time", "quantity")
        and syntax.child(phrase.head, ("relcl", "acl", "appos")) is None
    )


_RULES = ("same noun", "hypernym", "sort")


def _describes(syntax: Syntax, description: Phrase[int], candidate: Phrase[int]) -> str | None:
    if candidate.kind not in (NAME, COMMON):
        return None
    plural = description.likely == THEY
    if plural != (syntax.tags[candidate.head][-1] == "S"):
        return None
    noun, other = syntax.lemmas[description.head], syntax.lemmas[candidate.head]
    modifiers = syntax.lower[description.first + 1 : description.head]
    if modifiers and not set(modifiers) <= set(syntax.lower[candidate.first : candidate.last]):
        return None
    if noun == other:
        return "same noun"
    if description.sort not in (_PERSON, _ORGANISATION, _PLACE) and candidate.kind == COMMON and candidate.role > PREDICATE:
        return None
    if not description.likely & candidate.likely & (HUMAN | IT | THEY) or candidate.embedded:
        return None
    if candidate.sort == description.sort and _is_a(other, noun):
        return "hypernym"
    if candidate.kind == NAME and not plural and _said_of(noun, syntax.labels[candidate.head]):
        return "sort"
    return None


@lru_cache(maxsize=1 << 14)
def _is_a(word: str, general: str) -> bool:
    return wordnet.steps_up(word, general, senses=1) is not None


@lru_cache(maxsize=1 << 12)
def _said_of(noun: str, label: str) -> bool:
    return any(_is_a(noun, general) for general in _SAID_OF.get(label, ()))
