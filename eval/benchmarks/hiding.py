"""A collection as it would be without a question's answer, for measuring and teaching abstention."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from eval.judging import Question
from qa.files.documents import Passage
from qa.store.protocol import Snapshot, Stored

DEPTH = 300
"""How far down the search the question's document, and those that share its title, are looked for."""


@dataclass(frozen=True, slots=True)
class Hiding:
    snapshot: Snapshot
    question: Question

    def __len__(self) -> int:
        return len(self.snapshot)

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        return self.snapshot.frequencies(terms)

    def search(self, weights: Mapping[str, float], limit: int, within: str | None = None) -> list[Stored]:
        hits = self.snapshot.search(weights, DEPTH, within)
        titles = {hit.passage.origin.title for hit in hits if hit.passage.origin.id in self.question.docs}
        return [hit for hit in hits if hit.passage.origin.title not in titles][:limit]

    def passages(self, key: str, first: int, last: int) -> list[Passage]:
        return self.snapshot.passages(key, first, last)
