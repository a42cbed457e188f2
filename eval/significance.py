"""Intervals and paired tests over questions. Each starts from the seed, so none depends on which others are made."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import stats

BOOTSTRAP_SAMPLES = 2000
SIGN_FLIPS = 9999
_BATCH = 200


def interval(values: Sequence[float], seed: int) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of the mean (Efron, 1979)."""
    if min(values) == max(values):
        return values[0], values[0]
    low, high = stats.bootstrap(
        (values,), np.mean, n_resamples=BOOTSTRAP_SAMPLES, batch=_BATCH, method="percentile", rng=seed
    ).confidence_interval
    return float(low), float(high)


def paired_p(differences: Sequence[float], seed: int) -> float:
    """Fisher's two-sided randomisation test: how often random signs put the sum as far from 0. Exact for a few."""
    changes = [difference for difference in differences if difference]
    if len(changes) < 2:
        return 1.0
    # Rounded, because sums of thirds and fifths that are equal must count as equal.
    test = stats.permutation_test(
        (changes,),
        lambda signed, axis: np.abs(signed.sum(axis)).round(9),
        permutation_type="samples",
        alternative="greater",
        n_resamples=SIGN_FLIPS,
        batch=_BATCH,
        rng=seed,
    )
    return float(test.pvalue)


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values of a family of tests, adjusted by Holm's (1979) step-down rule."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1.0)[np.argsort(order)].tolist()
