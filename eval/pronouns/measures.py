"""How a resolver's links are judged."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from coref.links import Link
from eval.pronouns.corpora import Annotated, Snippet

Resolved = tuple[Annotated, Sequence[Link]]


class Outcome(NamedTuple):
    """What became of one annotated anaphor. It has no confidence if the resolver gave it no antecedent."""

    right: bool
    confidence: float | None


def outcomes(results: Iterable[Resolved]) -> list[Outcome]:
    found = []
    for text, links in results:
        by_start = {link.anaphor.start: link for link in links if link.kind == "pronoun"}
        for start in text.anaphors:
            link = by_start.get(start)
            if link and link.antecedent:
                found.append(Outcome(text.is_right(start, link.antecedent), link.confidence))
            else:
                found.append(Outcome(False, None))
    return found


def share(part: float, whole: float) -> float:
    return part / whole if whole else float("nan")


def accuracy(results: Iterable[Resolved]) -> float:
    """The share of the annotated anaphors that got a right antecedent."""
    judged = outcomes(results)
    return share(sum(outcome.right for outcome in judged), len(judged))


def gap_f1(results: Iterable[Resolved]) -> float:
    """F1 over the pairs of a pronoun and a name (Webster et al., 2018)."""
    right = chosen = wanted = 0
    for text, links in results:
        if isinstance(text, Snippet):
            antecedent = next((link.antecedent for link in links if link.anaphor.start == text.offset), None)
            names = text.named(antecedent) if antecedent else []
            right += sum(name.corefers for name in names)
            chosen += len(names)
            wanted += sum(name.corefers for name in text.names)
    return share(2 * right, chosen + wanted)


def reliability(judged: Iterable[Outcome], bins: int = 10) -> np.ndarray:
    """The mean confidence and the share right, as two rows, in bins of equal size and rising confidence."""
    pairs = np.array([(confidence, right) for right, confidence in judged if confidence is not None]).reshape(-1, 2)
    parts = np.array_split(pairs[pairs[:, 0].argsort(kind="stable")], bins)
    return np.array([part.mean(0) for part in parts if len(part)]).reshape(-1, 2).T


def calibration_error(judged: Iterable[Outcome]) -> float:
    """The mean distance between confidence and accuracy over the bins of `reliability`."""
    confidence, right = reliability(judged)
    return share(np.abs(confidence - right).sum(), len(right))
