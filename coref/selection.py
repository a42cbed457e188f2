"""Selectional preference: what sort of thing is founded, or has a population, by counts over the training texts."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cache, lru_cache

import numpy as np

from coref.lexicon import SORTS
from coref.phrases import MODIFIER, OBJECT, OBLIQUE, POSSESSOR, SUBJECT, Phrase
from coref.resolvers import WEIGHTS
from coref.syntax import Syntax

ALL = "*"
"""The slot under which every phrase is counted."""
_PRIOR = 5
"""How many phrases of the usual mix are added to each slot's."""


def slot(syntax: Syntax, phrase: Phrase[int]) -> str:
    """The place that a phrase fills, such as "found object". "X's lab" and "the lab of X" are one."""
    governor, preposition = syntax.lemmas[phrase.governor], syntax.lower[syntax.heads[phrase.head]]
    if phrase.role == OBJECT or syntax.deps[phrase.head] == "nsubjpass":
        return f"{governor} object"
    if phrase.role == SUBJECT:
        complement = syntax.child(phrase.governor, ("acomp", "attr"))
        return f"{governor if complement is None else syntax.lemmas[complement]} subject"
    if phrase.role == POSSESSOR:
        return f"{governor} of"
    return f"{governor} {preposition}" if phrase.role in (OBLIQUE, MODIFIER) else ALL


@cache
def counts() -> Mapping[str, Mapping[str, int]]:
    return json.loads((WEIGHTS / "selection.json").read_bytes())


@lru_cache(maxsize=1 << 12)
def preference(slot: str) -> np.ndarray:
    """For each sort, the logarithm of how much likelier it is in this slot than anywhere."""
    here, anywhere = (np.array([counts().get(key, {}).get(sort, 0) for sort in SORTS]) for key in (slot, ALL))
    usual = (anywhere + 1) / (anywhere + 1).sum()
    return np.log((here + _PRIOR * usual) / (here.sum() + _PRIOR) / usual)
