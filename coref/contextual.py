"""The learned resolver's features together with a transformer's reading of the words, trained as one."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from coref import network
from coref.discourse import WIDTH, Choices, Discourse
from coref.features import features
from coref.learned import load_weights, most_probable, options, probabilities
from coref.links import Encoder

LENGTH, BEHIND, AHEAD = 320, 130, 25
"""In tokens: the most that the encoder reads at once, and what it reads at least on each side of a pronoun."""


class View(NamedTuple):
    """The text that the encoder reads for some rows of pronouns, and its offset."""

    rows: slice
    text: str
    start: int


def views(discourse: Discourse) -> Iterator[View]:
    syntax, heads = discourse.syntax, [discourse.phrases[number].head for number in discourse.pronouns]
    row, count = 0, len(syntax.words)
    while row < len(heads):
        first = max(0, heads[row] - BEHIND)
        opening = syntax.left[syntax.roots[syntax.sentences[first]]]
        first = opening if 0 < first - opening < BEHIND // 2 else first
        stop = len(heads) if first + LENGTH >= count else bisect_left(heads, first + LENGTH - AHEAD)
        last = min(count, first + LENGTH, heads[stop - 1] + 2 * AHEAD) - 1
        yield View(slice(row, stop), syntax.text(first, last), syntax.offsets[first])
        row = stop


def places(discourse: Discourse, view: View, pieces: Sequence[tuple[int, int]]) -> np.ndarray:
    """The word piece that starts the head of each candidate and, in the last column, of the pronoun.

    It is -1 for a word that the encoder did not read.
    """
    heads = np.column_stack([discourse.candidate.head[view.rows], discourse.pronoun.head[view.rows]])
    offsets = (
        np.array([discourse.syntax.offsets[head] for head in heads.ravel().tolist()]).reshape(heads.shape) - view.start
    )
    found = np.array([end for _, end in pieces]).searchsorted(offsets, "right")
    return np.where((offsets >= 0) & (found < len(pieces)), found, -1)


def was_read(at: np.ndarray) -> np.ndarray:
    return (at >= 0) & (np.arange(at.shape[1]) < WIDTH)


def choose(discourse: Discourse, encoder: Encoder) -> Choices:
    weights, (active, _), present = load_weights("contextual"), features(discourse), options(discourse)
    chances = []
    for view in views(discourse):
        vectors, pieces = encoder.encode(view.text)
        at = places(discourse, view, pieces)
        context = network.read_vectors(weights, vectors[at], was_read(at))
        chances.append(probabilities(weights, active[view.rows], present[view.rows], context))
    return most_probable(discourse, np.vstack(chances))
