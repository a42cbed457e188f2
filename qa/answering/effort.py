"""How much work the neural presets put into a question. Word pieces are the budget."""

from __future__ import annotations

from dataclasses import dataclass

from qa.neural.models import LARGE_READER, RANKER, SMALL_READER, Model


@dataclass(frozen=True, slots=True)
class Effort:
    ranker: Model | None = RANKER
    reader: Model = SMALL_READER
    ranked: int = 12
    """At most how many sentences the ranker sees."""
    coverage: float = 0.97
    """It sees fewer once they have this much of the probability that retrieval gives."""
    enriched: int = 3
    """At most how many of them are resolved for it."""
    rounds: tuple[int, ...] = (2, 2)
    """At most how many frames are read in each round."""
    sure: float = 0.5
    """The confidence at which reading stops."""
    matches: bool = True
    """Whether the graph match has a say."""


EFFORTS = {
    "default": Effort(),
    "thorough": Effort(reader=LARGE_READER, ranked=24, coverage=0.995, enriched=3, rounds=(4, 2), sure=0.7),
}
