"""What a resolver finds, and what a resolver is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

if TYPE_CHECKING:
    import numpy as np
    from spacy.tokens import Doc


@dataclass(frozen=True, slots=True)
class Mention:
    """A phrase, as half-open character offsets into a text. `head` is the offset of its head word."""

    text: str
    start: int
    end: int
    head: int


@dataclass(frozen=True, slots=True)
class Link:
    """An anaphor and the full noun phrase that it stands for, or None for a pronoun that has none."""

    anaphor: Mention
    antecedent: Mention | None
    confidence: float
    kind: Literal["pronoun", "description", "name"] = "pronoun"

    def moved(self, move: Callable[[Mention], Mention]) -> Link:
        """The same link, with its two phrases placed in another text."""
        return Link(move(self.anaphor), self.antecedent and move(self.antecedent), self.confidence, self.kind)


class Resolver(Protocol):
    def resolve(self, doc: Doc) -> Sequence[Link]:
        """The links of a parsed document, in the order of their anaphors."""
        ...


class Encoder(Protocol):
    """A transformer that the contextual resolver reads through. `qa.neural` has one."""

    def encode(self, text: str) -> tuple[np.ndarray, Sequence[tuple[int, int]]]:
        """A vector for each of the first 510 word pieces, from the last layer but one, and their character offsets."""
        ...
