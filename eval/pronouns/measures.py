"""How a resolver's links are judged."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from coref.lexicon import ANY, PRONOUNS
from coref.links import Link, Mention
from eval.pronouns.corpora import Annotated, Snippet, pronoun_at

Result = tuple[Annotated, Sequence[Link]]


def share(part: float, whole: float) -> float:
    return part / whole if whole else float("nan")


def _antecedents(links: Sequence[Link]) -> dict[int, Mention]:
    return {link.anaphor.start: link.antecedent for link in links if link.antecedent}


def accuracy(results: Iterable[Result], classes: int = ANY) -> float:
    """The share of the annotated anaphors, in these agreement classes, that got a right antecedent."""
    right = []
    for text, links in results:
        found = _antecedents(links)
        anaphors = [start for start in text.anaphors if PRONOUNS.get(pronoun_at(text.text, start), ANY) & classes]
        right += [start in found and text.is_right(start, found[start]) for start in anaphors]
    return share(sum(right), len(right))


def gap_f1(results: Iterable[Result], classes: int = ANY) -> float:
    """F1 over the pairs of a pronoun and a name (Webster et al., 2018)."""
    right = chosen = wanted = 0
    for text, links in results:
        if isinstance(text, Snippet) and PRONOUNS[pronoun_at(text.text, text.offset)] & classes:
            antecedent = _antecedents(links).get(text.offset)
            names = text.named(antecedent) if antecedent else []
            right += sum(name.corefers for name in names)
            chosen += len(names)
            wanted += sum(name.corefers for name in text.names)
    return share(2 * right, chosen + wanted)


def reliability(results: Iterable[Result]) -> np.ndarray:
    """Three rows, for up to ten bins of pronouns' links: the mean confidence, the share that is right, and the size."""
    judged = np.array(
        [
            (link.confidence, text.is_right(link.anaphor.start, link.antecedent))
            for text, links in results
            for link in links
            if link.kind == "pronoun" and link.antecedent and text.judges(link.anaphor.start)
        ]
    ).reshape(-1, 2)
    # Links of one confidence must share a bin.
    edges = (
        np.quantile(judged[:, 0], np.linspace(0, 1, min(10, 1 + len(judged) // 50) + 1)[1:-1]) if len(judged) else []
    )
    numbers = np.searchsorted(edges, judged[:, 0])
    bins = [judged[numbers == number] for number in np.unique(numbers)]
    return np.array([(*part.mean(0), len(part)) for part in bins]).reshape(-1, 3).T


def calibration_error(results: Iterable[Result]) -> float:
    """The mean distance between confidence and accuracy over the bins of `reliability`."""
    confidence, right, sizes = reliability(results)
    return share(np.abs(confidence - right) @ sizes, sizes.sum())
