"""Links between full noun phrases: appositions, short names and definite descriptions."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from coref import lexicon, wordnet
from coref.lexicon import HE, HUMAN, IT, SHE, SORTS, THEY
from coref.phrases import (
    COMMON,
    DEFINITE,
    DEICTIC,
    NAME,
    POSSESSOR,
    PREDICATE,
    PRONOUN,
    QUANTIFIER,
    SUBJECT,
    Phrase,
    name_start,
)
from coref.syntax import Syntax

DESCRIPTION_REACH = 60
"""How many phrases back a description looks for its own noun."""
LOOSE_REACH = 4
"""How many sentences back it looks for any other."""

_PERSON, _TIME = SORTS.index("person"), SORTS.index("time")
_CONCRETE = {SORTS.index(sort) for sort in ("person", "organisation", "place", "animal", "plant", "artifact")}
_IDIOMATIC = lexicon.word_set("time way fact end rest world moment other same future past")
_FIRMS = ("company", "firm", "business", "corporation", "startup", *lexicon.PEOPLE_OR_FIRMS)
_SAID_OF = {
    "organisation": (*_FIRMS, "organization", "group", "agency", "bank", "charity", "band"),
    "place": ("country", "nation", "city", "town", "village", "island"),
    "communication": ("film", "movie", "song", "book", "novel", "album", "show", "series"),
}
"""The nouns that can describe any name of each sort. A person's takes any noun for a person."""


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


def _name_words(syntax: Syntax, phrase: Phrase[int]) -> tuple[str, ...]:
    """The capitalised words and the numbers of a name, less its titles."""
    tokens = range(name_start(syntax, phrase.first, phrase.head), phrase.last + 1)
    words = [
        syntax.lower[t].rstrip(".") for t in tokens if syntax.words[t][0].isalnum() and not syntax.words[t][0].islower()
    ]
    while len(words) > 1 and words[0] in lexicon.TITLES:
        del words[0]
    return tuple(words)


def repeated_names(syntax: Syntax, phrases: list[Phrase[int]]) -> Iterator[Nominal]:
    """Each name that repeats or shortens an earlier one, linked to the fullest form."""
    known: dict[tuple[str, ...], Nominal] = {}
    for number, phrase in enumerate(phrases):
        if phrase.kind != NAME or phrase.sort == _TIME or not (words := _name_words(syntax, phrase)):
            continue
        full = known.get(words)
        if full and _may_name(syntax, phrase, phrases[full.antecedent], full.rule):
            known[words] = full._replace(anaphor=number)
            yield known[words]
            continue
        known[words] = Nominal(number, number, "name", "same name")
        for short, rule in _short_forms(words, phrase.sort == _PERSON and phrase.last == phrase.head):
            rival = known.get(short)
            # A short form that is already in use goes on meaning what it meant.
            if rival is None or (rival.anaphor < 0 and rule != "surname"):
                known[short] = Nominal(-1, number, "name", rule)
            elif rival.anaphor < 0:
                known[short] = rival._replace(rule="shared surname")


def _may_name(syntax: Syntax, short: Phrase[int], full: Phrase[int], rule: str) -> bool:
    """Not so "Mrs. Bennet" for "Mr. Bennet", nor "Hu" for "Harvard University"."""
    if rule == "initials":
        return syntax.words[short.head].isupper()
    titled = short.first < short.head and short.possible in (HE, SHE)
    return bool(short.possible & (full.likely if titled else full.possible))


def _short_forms(words: tuple[str, ...], person: bool) -> Iterator[tuple[tuple[str, ...], str]]:
    if len(words) == 1:
        return
    if person:
        yield words[-1:], "surname"
        yield words[:1], "given name"
        if len(words) > 2:
            yield (words[0], words[-1]), "surname"
            yield words[-2:], "surname"
        return
    if words[-1] in lexicon.DESIGNATORS:
        yield words[:-1], "designator"
    if len(words) > 2 and words[-2] in lexicon.DESIGNATORS:
        yield words[:-2], "designator"
    yield ("".join(word[0] for word in words),), "initials"


def descriptions(syntax: Syntax, phrases: list[Phrase[int]], entities: list[int]) -> Iterator[Nominal]:
    """Each plain definite description, such as "the company", linked to the earlier phrase that it best describes."""
    meant = list(entities)
    for number, phrase in enumerate(phrases):
        if not _is_description(syntax, phrase) or entities[number] != number:
            continue
        found = []
        for earlier in range(number - 1, max(-1, number - DESCRIPTION_REACH), -1):
            candidate = phrases[earlier]
            same_noun = syntax.lemmas[candidate.head] == syntax.lemmas[phrase.head]
            if phrase.sentence - candidate.sentence > LOOSE_REACH and not same_noun:
                continue
            if candidate.kind == NAME and (bearer := phrases[entities[earlier]]).sort == _PERSON:
                candidate = candidate._replace(sort=bearer.sort, likely=bearer.likely)
            if candidate.clause != phrase.clause and (rule := _describes(syntax, phrase, candidate)):
                named = phrases[meant[earlier]].kind == NAME
                found.append((_RULES.index(rule), not named, candidate.role, -earlier))
        if found:
            rank, *_, nearness = min(found)
            antecedent = meant[-nearness] if phrases[meant[-nearness]].kind != PRONOUN else -nearness
            if _RULES[rank] not in _GUESSES:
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
        and syntax.lemmas[phrase.head] not in _IDIOMATIC
        and syntax.child(phrase.head, ("relcl", "acl", "appos")) is None
    )


_GUESSES = ("sort", "unknown sort")
_RULES = ("same noun", "firm", "hypernym", "sort of subject", *_GUESSES)
"""The surest first."""


def _describes(syntax: Syntax, description: Phrase[int], candidate: Phrase[int]) -> str | None:
    if candidate.kind not in (NAME, COMMON):
        return None
    noun, plural = syntax.lemmas[description.head], description.likely == THEY
    if plural != (syntax.tags[candidate.head] == "NNS") and (plural or candidate.kind == COMMON):
        return None
    modifiers = syntax.lower[description.first + 1 : description.head]
    if noun == syntax.lemmas[candidate.head]:
        return "same noun" if set(modifiers) <= set(syntax.lower[candidate.first : candidate.last]) else None
    if noun in _FIRMS and syntax.lemmas[candidate.head] in _FIRMS:
        return "firm"
    if candidate.kind == NAME:
        return _describes_name(syntax, description, candidate)
    alike = candidate.sort == description.sort and candidate.sort in _CONCRETE and not modifiers
    return "hypernym" if alike and not candidate.embedded and _is_a(syntax.lemmas[candidate.head], noun) else None


def _describes_name(syntax: Syntax, description: Phrase[int], name: Phrase[int]) -> str | None:
    noun, sort = syntax.lemmas[description.head], SORTS[name.sort]
    if name.appositive or name.conjunct or (description.sentence - name.sentence > 2 and name.role != SUBJECT):
        return None
    if noun in _FIRMS and syntax.lower[syntax.heads[name.head]] == "in":
        return None
    if sort == "place" and name.first == name.last and wordnet.sorts(word := syntax.words[name.head]):
        return "hypernym" if noun in _SAID_OF[sort] and wordnet.steps_up(word, noun) is not None else None
    if noun in _SAID_OF.get(sort, ()) and (sort != "place" or syntax.labels[name.head] == "GPE"):
        return "sort of subject" if name.role == SUBJECT else "sort"
    if noun in _FIRMS and name.likely & IT and (name.first == name.last or sort == "unknown"):
        return "unknown sort"
    topical = name.role == SUBJECT and description.role in (SUBJECT, POSSESSOR) and name.sentence < description.sentence
    if topical and name.sort == _PERSON and name.likely & description.likely & HUMAN:
        return "sort of subject"
    return None


@lru_cache(maxsize=1 << 14)
def _is_a(word: str, general: str) -> bool:
    return wordnet.steps_up(word, general, senses=1) is not None
