"""What a question gets back. The field names are those of `qa ask --json`."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Phrase:
    """A verbatim stretch of a document's text."""

    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class CitedLink:
    anaphor: Phrase
    antecedent: Phrase
    confidence: float
    kind: str


@dataclass(frozen=True, slots=True)
class Citation(Phrase):
    """A phrase and where it stands. `page` and `line` are those of the phrase, which may lie outside `sentence`."""

    doc: str
    path: str
    title: str
    heading: str
    page: int | None
    line: int | None
    row: int | None
    key: str
    """Names the document in its index, for `Index.document`."""
    sentence: str
    sentence_start: int
    links: tuple[CitedLink, ...]


@dataclass(frozen=True, slots=True)
class Answer(Citation):
    confidence: float
    citations: tuple[Citation, ...]
    """The other places that give the same answer."""


@dataclass(frozen=True, slots=True)
class RankedSentence(Phrase):
    doc: str
    path: str
    key: str
    score: float
    submitted: str
    """The sentence with the text that the strategy merged into it: what Watson et al. submit for judging."""
    links: tuple[CitedLink, ...]


@dataclass(frozen=True, slots=True)
class ShownPredication:
    """A predication, such as `found(e3, ARG1: x1, ARG2: x2)`, for a person to look at."""

    predicate: str
    variable: str
    roles: dict[str, str]
    text: str
    merged: bool = False
    """Whether it came from an antecedent."""
    matches: str | None = None
    """The variable of the question's predication that it matched."""


@dataclass(frozen=True, slots=True)
class ShownCandidate:
    sentence: RankedSentence
    graph: tuple[ShownPredication, ...]
    scores: dict[str, float]
    """By stage."""


@dataclass(frozen=True, slots=True)
class Explanation:
    sort: str
    """The sort of answer that the question expects."""
    graph: tuple[ShownPredication, ...]
    candidates: tuple[ShownCandidate, ...]
    seconds: dict[str, float]
    """By stage."""


@dataclass(frozen=True, slots=True)
class Result:
    question: str
    answered: bool
    seconds: float
    answers: tuple[Answer, ...]
    """Best first, also when `answered` is false."""
    sentences: tuple[RankedSentence, ...]
    explanation: Explanation | None = None
    stages: dict[str, tuple[tuple[str, str], ...]] = field(default_factory=dict, repr=False)
    """The (doc, sentence) pairs that were left after each stage, for measuring recall. Not part of the JSON."""

    def to_json(self) -> dict[str, Any]:
        row = asdict(self)
        del row["stages"]
        if self.explanation is None:
            del row["explanation"]
        return row
