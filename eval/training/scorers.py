"""Fitting a `qa.answering.scorer.Scorer` to choose the right rows of each question."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize

from qa.answering.scorer import Scorer


class Choice(NamedTuple):
    """One question's rows."""

    columns: Mapping[str, ArrayLike]
    right: Sequence[bool]
    weight: float = 1.0


def fit(choices: Sequence[Choice], features: Sequence[str], units: int, decay: float, abstains: bool = False) -> Scorer:
    """Maximise the softmax probability of each question's right rows.

    If it `abstains`, a row that always scores 0 competes too, and is the right one where no other is.
    """
    choices = [choice for choice in choices if len(choice.right) and (abstains or any(choice.right))]
    x = np.concatenate([np.column_stack([choice.columns[name] for name in features]) for choice in choices])
    mean, spread = np.nanmean(x, axis=0), np.nanstd(x, axis=0)
    spread[spread < 1e-6] = 1
    x = np.nan_to_num((x - mean) / spread).astype(np.float32)
    right = np.concatenate([choice.right for choice in choices])
    sizes = np.array([len(choice.right) for choice in choices])
    starts, owner = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    weights = np.array([choice.weight for choice in choices]) / sum(choice.weight for choice in choices)
    none_right = ~np.logical_or.reduceat(right, starts)
    cuts = np.cumsum([len(features), len(features) * units, units, units])

    def unpack(values: np.ndarray) -> list[np.ndarray]:
        linear, hidden, *rest = np.split(values, cuts)
        return [linear, hidden.reshape(len(features), units), *rest]

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        linear, hidden, hidden_bias, output, bias = unpack(values.astype(np.float32))
        layer = np.tanh(x @ hidden + hidden_bias)
        odds = np.exp((x @ linear + layer @ output + bias).astype(float).clip(-200, 200))
        of_all = np.add.reduceat(odds, starts) + abstains
        of_right = np.add.reduceat(odds * right, starts) + none_right
        slope = (odds * (1 / of_all[owner] - right / of_right[owner]) * weights[owner]).astype(np.float32)
        inner = slope[:, None] * output * (1 - layer**2)
        gradient = np.concatenate([slope @ x, (x.T @ inner).ravel(), inner.sum(axis=0), slope @ layer, [slope.sum()]])
        return weights @ np.log(of_all / of_right) + decay * values @ values / 2, gradient + decay * values

    start = np.random.default_rng(0).normal(0, 0.1, cuts[-1] + 1)
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200})
    return Scorer(list(features), mean, spread, *unpack(fitted.x))


def save(scorer: Scorer, path: Path) -> None:
    fields = {name: value if name == "features" else value.round(5).tolist() for name, value in asdict(scorer).items()}
    path.write_text(json.dumps(fields) + "\n")
