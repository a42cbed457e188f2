"""A collection as it would be without a question's answer, for measuring and teaching abstention."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from eval.judging import Question
from eval.overlay import Overlay
from qa.store.protocol import Stored

DEPTH = 300
"""How far down the search the question's document, and those that share its title, are looked for."""


@dataclass(frozen=True, eq=False)
class Hiding(Overlay):
    question: Question

    def search(self, weights: Mapping[str, float], limit: int, within: str | None = None) -> list[Stored]:
        hits = self.snapshot.search(weights, DEPTH, within)
        titles = {hit.passage.origin.title for hit in hits if hit.passage.origin.id in self.question.docs}
        return [hit for hit in hits if hit.passage.origin.title not in titles][:limit]
