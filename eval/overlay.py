"""The base of the snapshots that experiments put in the place of an index's own."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from qa.files.documents import Passage
from qa.store.protocol import Snapshot, Stored


@dataclass(frozen=True, eq=False)
class Overlay:
    """Passes on whatever a subclass does not change."""

    snapshot: Snapshot

    def __len__(self) -> int:
        return len(self.snapshot)

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        return self.snapshot.frequencies(terms)

    def search(self, weights: Mapping[str, float], limit: int, within: str | None = None) -> list[Stored]:
        return self.snapshot.search(weights, limit, within)

    def passages(self, key: str, first: int, last: int) -> list[Passage]:
        return self.snapshot.passages(key, first, last)
