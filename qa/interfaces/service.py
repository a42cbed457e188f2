"""What the HTTP API and the MCP server offer: a record for each request, and a method that answers it with JSON.

A caller may not be the machine's owner, so no request can name a file or a module, only an entry of a table.
"""

from __future__ import annotations

import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema

from coref.errors import AnaphoraError
from coref.resolvers import DEFAULT, RESOLVERS
from qa.answering.pipeline import Inquiry, warm_up
from qa.answering.settings import MAX_ANSWERS, MAX_QUESTION, MAX_WINDOW, PRESETS, Settings
from qa.answering.windows import INDEXED
from qa.files.documents import Passage
from qa.index import Index
from qa.interfaces.resolving import resolve_plain
from qa.semantics.strategies import STRATEGIES
from qa.store.protocol import StoreError

MAX_TEXT = 50_000
"""The most characters that one request resolves, since it holds up all others while it runs."""
MAX_STRETCH = 200_000
MAX_NAME = 1000
SYNC_SHARE = 0.03
"""The share of time that may go on looking for changes in `--docs`."""
MAX_STALENESS = 3
"""The seconds after which they are looked for, whatever that share comes to."""

Json = dict[str, Any]
Name = Annotated[str, Field(max_length=MAX_NAME)]


def _one_of(*names: str) -> GetPydanticSchema:
    """Validates and describes a string as a `Literal` of a table's names."""
    return GetPydanticSchema(lambda _, schema_of: schema_of(Literal[names]))


class Question(BaseModel):
    """A question, with the options of `qa ask`. What is left out comes from the preset."""

    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"question": "Who founded Vela?"}]})

    question: str = Field(min_length=1, max_length=MAX_QUESTION)
    id: Name | int = Field("1", description="Comes back with the result.")
    top: int | None = Field(None, ge=1, le=MAX_ANSWERS, description="How many answers at most.")
    within: Name | None = Field(None, alias="in", description="Only files in this folder, or that match this glob.")
    preset: Annotated[str, _one_of(*PRESETS)] = "default"
    strategy: Annotated[str, _one_of(*STRATEGIES)] | None = None
    resolver: Annotated[str, _one_of(*RESOLVERS, INDEXED)] | None = None
    window: int | None = Field(None, ge=0, le=MAX_WINDOW, description="Sentences to look back for an antecedent.")
    threshold: float | None = Field(None, ge=0, le=1, description="The least confidence that counts as an answer.")
    explain: bool = Field(False, description="Add the graphs, and each stage's score and time.")


class Text(BaseModel):
    """A text whose anaphors are to be resolved."""

    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"text": "Ana sold her boat."}]})

    text: str = Field(min_length=1, max_length=MAX_TEXT)
    resolver: Annotated[str, _one_of(*RESOLVERS)] = DEFAULT
    id: Name | int = Field("1", description="Comes back with the result.")


class Stretch(BaseModel):
    """Part of an indexed document. Offsets count Unicode code points."""

    key: Name = Field(description="The `key` of an answer or a sentence.")
    start: int = Field(0, ge=0)
    end: int | None = Field(None, ge=0, description=f"At most {MAX_STRETCH:,} characters after `start` are given.")


class Service:
    """An index with the models loaded. Given the `docs` that it was made of, it follows their changes."""

    def __init__(self, index: Index, docs: Path | None = None) -> None:
        self.index = index
        self._docs = docs
        self._sync_due = 0.0
        self.health()  # A missing index is reported before any model is fetched.

    def warm_up(self) -> None:
        warm_up(Settings.of())

    def ask(self, request: Question) -> Json:
        """What `qa ask --json` prints."""
        self._sync()
        return {"id": request.id, **self.index.ask(**request.model_dump(exclude={"id"})).to_json()}

    def strategies(self, request: Question) -> Json:
        """The explained result under every strategy, from the same candidates, and which one the request chose."""
        settings = Settings.of(**request.model_dump(exclude={"question", "id", "within", "explain"}))
        with self.index.snapshot() as snapshot:
            inquiry = Inquiry(snapshot, request.question, request.within)
            # The chosen one goes first, so that its times include the stages that the others reuse.
            order = dict.fromkeys([settings.strategy, *STRATEGIES])
            results = {name: inquiry.answer(replace(settings, strategy=name), True).to_json() for name in order}
        return {"chosen": settings.strategy, "results": {name: results[name] for name in STRATEGIES}}

    def resolve(self, request: Text) -> Json:
        """What `qa resolve --json` prints, and the text rewritten."""
        return {"id": request.id, **resolve_plain(request.text, request.resolver)}

    def document(self, request: Stretch) -> Json:
        """The whole passages that cover a stretch of a document, as one text and as offsets into the document."""
        furthest = request.start + MAX_STRETCH
        end = furthest if request.end is None else min(request.end, furthest)
        if end <= request.start:
            raise AnaphoraError(f"The end, {end}, must come after the start, {request.start}.")
        passages = self.index.document(request.key, request.start, end)
        first, last = passages[0], passages[-1]
        stop = last.start + len(last.text)
        return {
            "key": request.key,
            "doc": first.origin.id,
            "path": first.origin.path,
            "title": first.origin.title,
            "text": "".join(passage.text for passage in passages),
            "start": first.start,
            "end": stop,
            "more": self.index.document(request.key, stop, stop + 1)[0].start == stop,
            "passages": [_outline(passage) for passage in passages],
        }

    def info(self) -> Json:
        """What the index holds, and the names that requests may use."""
        self._sync()
        info = self.index.info()
        return {
            "documents": info.documents,
            "sentences": info.sentences,
            "folders": self.index.folders(),
            "presets": list(PRESETS),
            "strategies": {name: strategy.summary for name, strategy in STRATEGIES.items()},
            "resolvers": list(RESOLVERS),
            "default_resolver": DEFAULT,
        }

    def health(self) -> Json:
        """Fails if the index cannot be opened."""
        with self.index.snapshot() as snapshot:
            return {"status": "ok", "passages": len(snapshot)}

    def _sync(self) -> None:
        if self._docs is None or (began := time.monotonic()) < self._sync_due:
            return
        try:
            Index.of_docs(self._docs)
        except AnaphoraError as error:
            raise StoreError(error) from error
        ended = time.monotonic()
        self._sync_due = ended + min((ended - began) / SYNC_SHARE, MAX_STALENESS)


def _outline(passage: Passage) -> Json:
    return {
        "start": passage.start,
        "end": passage.start + len(passage.text),
        "kind": passage.kind,
        "page": passage.page_at(passage.bounds[0][0]),
        "line": passage.line_at(passage.bounds[0][0]),
        "sentences": passage.bounds,
        "edits": passage.edits,
    }
