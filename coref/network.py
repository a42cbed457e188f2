"""The small network of the trained resolvers. It runs on NumPy arrays here, and on PyTorch tensors in training."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

Array = Any


def read_vectors(weights: Mapping[str, Array], vectors: Array, read: Array) -> Array:
    """What the encoder adds to the first layer.

    `vectors` has a row for each pronoun: its candidates' vectors, then its own. `read` is 0 for a candidate that the
    encoder did not see, and in the last column, which stands for no antecedent.
    """
    standard = (vectors - weights["centre"]) * weights["scale"]
    pronoun, candidates = standard[:, -1:], standard * read[..., None]
    return pronoun @ weights["pronoun"] + candidates @ weights["candidate"] + (pronoun * candidates) @ weights["match"]


def score(
    weights: Mapping[str, Array], inputs: Array, context: Array = 0, dropout: Callable[[Array], Array] = lambda x: x
) -> Array:
    """A score for each row of inputs, which are 0 or 1."""
    first = dropout((inputs @ weights["inputs"] + context).clip(min=0))
    second = dropout((first @ weights["hidden"] + weights["bias"]).clip(min=0))
    return second @ weights["output"] + first @ weights["shortcut"]
