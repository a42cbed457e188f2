"""The extractive reader: the spans of a text that may answer a question."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from qa.neural.runtime import Transformer

LONGEST_ANSWER = 30
"""In word pieces."""
SPANS = 8


class Span(NamedTuple):
    start: int
    end: int
    logit: float
    """The start's and the end's logits, less those for "no answer"."""


@dataclass(frozen=True, slots=True)
class Reading:
    spans: list[Span]
    """Best first."""
    total: float
    """The log of the sum, over all spans, of the exponent of their logits."""


def read(reader: Transformer, question: str, label: str, text: str) -> Reading:
    """Read `text`, which stands under the title `label`. Spans are of whole words, and never in the label."""
    shown, offset = labelled(label, text)
    pieces = reader.pieces(question, shown)
    logits = reader.run(pieces)
    offsets, words = pieces.offsets, pieces.word_ids
    inside = [n for n, side in enumerate(pieces.sequence_ids) if side == 1 and offset <= offsets[n][0] < offsets[n][1]]
    firsts = np.array([n for n in inside if words[n] != words[n - 1]], int)
    lasts = np.array([n for n in inside if words[n] != words[n + 1]], int)
    lengths = lasts[None, :] - firsts[:, None]
    rows, columns = np.nonzero((lengths >= 0) & (lengths < LONGEST_ANSWER))
    firsts, lasts = firsts[rows], lasts[columns]
    scores = logits[firsts, 0] + logits[lasts, 1] - logits[0].sum()
    best = np.argsort(-scores, kind="stable")[:SPANS]
    spans = [Span(offsets[firsts[n]][0] - offset, offsets[lasts[n]][1] - offset, float(scores[n])) for n in best]
    return Reading(spans, float(np.logaddexp.reduce(scores)))


def labelled(label: str, text: str) -> tuple[str, int]:
    """What a model is shown of a text under a title, and where the text starts in that."""
    shown = f"{label}: {text}" if label else text
    return shown, len(shown) - len(text)
