"""A small trained function from named features to one score. `qa train` fits them."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

WEIGHTS = Path(__file__).with_name("weights")


@dataclass(frozen=True, slots=True)
class Scorer:
    """A linear term plus one tanh layer, over standardised features."""

    features: list[str]
    mean: np.ndarray
    spread: np.ndarray
    linear: np.ndarray
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    bias: np.ndarray

    def __call__(self, columns: Mapping[str, ArrayLike]) -> np.ndarray:
        """A score for each row. NaN stands for a feature that was not worked out, and counts as its mean."""
        x = np.nan_to_num((np.column_stack([columns[name] for name in self.features]) - self.mean) / self.spread)
        return x @ self.linear + np.tanh(x @ self.hidden + self.hidden_bias) @ self.output + self.bias


@cache
def load_scorer(name: str) -> Scorer:
    return read_scorer(WEIGHTS / f"{name}.json")


def read_scorer(path: Path) -> Scorer:
    stored = json.loads(path.read_bytes())
    return Scorer(stored.pop("features"), **{field: np.array(value) for field, value in stored.items()})


def log_softmax(scores: np.ndarray) -> np.ndarray:
    return scores - np.logaddexp.reduce(scores)


def columns(rows: Sequence[Mapping[str, float]]) -> dict[str, list[float]]:
    return {name: [row[name] for row in rows] for name in (rows[0] if rows else ())}
