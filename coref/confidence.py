"""Confidence: how often links like this one were right on the training texts."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

from coref.resolvers import WEIGHTS

Calibration = Sequence[Sequence[float]]
"""Two rows: rising strengths of a resolver's choice, and the share of choices that were right at each."""
AS_IT_IS = ((0.0, 1.0), (0.0, 1.0))


@cache
def _measured() -> Any:
    return json.loads((WEIGHTS / "confidence.json").read_bytes())


def calibration(resolver: str) -> Calibration:
    """The contextual resolver has none, and gives its probabilities as they are."""
    return _measured()["resolvers"].get(resolver, AS_IT_IS)


def precision(rule: str) -> float:
    """That of a rule for short names or descriptions, or even odds if the training texts never called on it."""
    return _measured()["rules"].get(rule, 0.5)
