"""The parts of WordNet 3.0 that resolving and matching use, from a table that `qa train wordnet` builds.

Words are lemmas, with spaces in compounds. Letter case tells "Turkey" from "turkey", and a capitalised word that is
not in the table is looked up in lower case. An unknown word has no senses and no relations.
"""

from __future__ import annotations

import gzip
from bisect import bisect_left
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

TABLE = Path(__file__).with_name("wordnet.tsv.gz")
"""Sorted lines. A word's is `pos:word`, its senses, relatives, antonyms and pertainyms; a sense's is `#number`, its
hypernyms, sort and gender. Tabs part the fields and `|` their values."""

Pos = Literal["n", "v", "a", "r"]
PARTS_OF_SPEECH: Mapping[str, Pos] = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
"""WordNet's letter for each of spaCy's open classes."""

_remembered = lru_cache(maxsize=1 << 15)


class Entry(NamedTuple):
    senses: tuple[str, ...] = ()
    """The commonest first. Synonyms share one."""
    relatives: tuple[str, ...] = ()
    """Derivational relatives in any part of speech: "produce" for "producer"."""
    antonyms: tuple[str, ...] = ()
    pertainyms: tuple[str, ...] = ()
    """What an adjective pertains to: "China" for "Chinese"."""


@cache
def _lines() -> list[bytes]:
    return gzip.decompress(TABLE.read_bytes()).split(b"\n")


def _fields(key: str) -> list[tuple[str, ...]]:
    lines, start = _lines(), f"{key}\t".encode(errors="replace")
    place = bisect_left(lines, start)
    if place == len(lines) or not lines[place].startswith(start):
        return []
    return [tuple(field.split("|")) if field else () for field in lines[place][len(start) :].decode().split("\t")]


@_remembered
def entry(word: str, pos: Pos = "n") -> Entry:
    return Entry(*(_fields(f"{pos}:{word}") or _fields(f"{pos}:{word.lower()}")))


@_remembered
def _ancestors(sense: str) -> Mapping[str, int]:
    steps = {sense: 0}
    for parent in _fields(f"#{sense}")[0]:
        for ancestor, distance in _ancestors(parent).items():
            steps[ancestor] = min(distance + 1, steps.get(ancestor, distance + 1))
    return steps


@_remembered
def hypernyms(word: str, pos: Pos = "n", senses: int = 3) -> Mapping[str, int]:
    """The word's commonest senses and all that lie above them, each with the fewest steps up to it."""
    found = [pair for sense in entry(word, pos).senses[:senses] for pair in _ancestors(sense).items()]
    return dict(sorted(found, key=lambda pair: -pair[1]))


def steps_up(word: str, general: str, pos: Pos = "n", senses: int = 3) -> int | None:
    """How far `general` lies above `word`: 0 for a synonym, 1 from "firm" to "business", None if it does not."""
    above = hypernyms(word, pos, senses)
    return min((above[sense] for sense in entry(general, pos).senses[:senses] if sense in above), default=None)


@_remembered
def sorts(noun: str) -> tuple[str, ...]:
    """The distinct sorts of a noun's senses, the commonest first.

    They are person, organisation, group, place, time, quantity, animal, plant, body, food, substance, artifact,
    communication, event, object and abstraction.
    """
    return tuple(dict.fromkeys(_fields(f"#{sense}")[1][0] for sense in entry(noun).senses))


@_remembered
def gender(noun: str) -> str | None:
    """Either "male" or "female" if the commonest sense that is a person has one, as "uncle" and "actress" do."""
    for sense in entry(noun).senses:
        _, sort, sex = _fields(f"#{sense}")
        if sort == ("person",):
            return sex[0] if sex else None
    return None
