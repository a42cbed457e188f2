"""The small network of the trained resolvers. It runs on NumPy arrays here, and on PyTorch tensors in training."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

Array = Any


def read_vectors(weights: Mapping[str, Array], vectors: Array, pronouns: Array, candidates: Array) -> Array:
    """What an encoder's vectors add to the first layer, for pairs given as their rows."""
    size = weights["hidden"].shape[0]
    pronoun, candidate = (vectors @ weights["pronoun"])[pronouns], (vectors @ weights["candidate"])[candidates]
    match = pronoun[:, size:] * candidate[:, size:]
    return pronoun[:, :size] + candidate[:, :size] + match @ weights["match"]


def score(
    weights: Mapping[str, Array], inputs: Array, context: Array = 0, dropout: Callable[[Array], Array] = lambda x: x
) -> Array:
    """A score for each row of inputs, which are 0 or 1."""
    first = dropout((inputs @ weights["inputs"] + context).clip(min=0))
    second = dropout((first @ weights["hidden"] + weights["bias"]).clip(min=0))
    return second @ weights["output"] + first @ weights["shortcut"]
