"""The shapes of the API's replies, for its OpenAPI description."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel, Field

from coref.links import Mention
from qa.answering.results import Answer, Explanation, RankedSentence
from qa.files.documents import BlockKind


class Outcome(BaseModel):
    question: str
    answered: bool
    seconds: float
    answers: list[Answer] = Field(description="Best first, also when `answered` is false.")
    sentences: list[RankedSentence]
    explanation: Explanation | None = None


class Asked(Outcome):
    id: str | int


class Strategies(BaseModel):
    chosen: str
    results: dict[str, Outcome]


class Anaphor(BaseModel):
    text: str
    start: int
    end: int
    confidence: float
    antecedent: Mention | None


class Resolved(BaseModel):
    id: str | int
    anaphors: list[Anaphor]
    rewritten: str


class Outline(BaseModel):
    start: int
    end: int
    kind: BlockKind
    page: int | None
    line: int | None
    sentences: list[tuple[int, int]]
    edits: list[tuple[int, int, str]] = Field(description="Stretches that read as other text, as markup does as none.")


class Excerpt(BaseModel):
    key: str
    doc: str
    path: str
    title: str
    text: str
    start: int
    end: int
    more: bool = Field(description="Whether the document goes on after `end`.")
    passages: list[Outline]


class Contents(BaseModel):
    documents: int
    sentences: int
    folders: list[str]
    presets: list[str]
    strategies: dict[str, str]
    resolvers: list[str]
    default_resolver: str


class Health(BaseModel):
    status: str
    passages: int


class Refusal(BaseModel):
    detail: str


REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Refusal, "description": "The request is refused, for the reason in `detail`."},
    503: {"model": Refusal, "description": "The queue is full, or the index cannot be read."},
}
