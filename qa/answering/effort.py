"""How much work the neural presets put into a question. Word pieces are the budget."""

from __future__ import annotations

from dataclasses import dataclass

from qa.neural.models import LARGE_READER, RANKER, SMALL_READER, Model


@dataclass(frozen=True, slots=True)
class Effort:
    ranker: Model | None = RANKER
    reader: Model = SMALL_READER
    ranked: int = 10
    """At most how many sentences the ranker sees at first."""
    coverage: float = 0.93
    """It sees fewer once they have this much of the probability that retrieval gives."""
    further: int = 8
    """How many more it sees if none of those convinces it."""
    enriched: int = 3
    """At most how many of them are resolved for it."""
    frames: int = 2
    """At most how many frames are read in each of the two rounds."""
    sure: float = 0.8
    """The confidence that needs no second round."""
    lost: float = 0.6
    """The confidence below which that round reads even unlikely sentences, and the best one in a wide frame."""
    matches: bool = True
    """Whether the graph match has a say."""


EFFORTS = {
    "default": Effort(),
    "thorough": Effort(reader=LARGE_READER, ranked=24, coverage=0.995, frames=4, sure=0.9, lost=0.7),
}
