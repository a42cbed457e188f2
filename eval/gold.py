"""A file of links, in the format of `qa resolve --json`, put in the place of a resolver."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from typing import Annotated, Literal

import msgspec

from coref.errors import AnaphoraError
from coref.links import Link, Mention
from eval.judging import names_of
from eval.nist import place
from eval.overlay import Overlay
from qa.files.documents import Passage
from qa.files.opening import FilePath, read_lines
from qa.files.rows import json_rows
from qa.store.protocol import Stored

GoldLinks = dict[str, list[Link]]
"""By the key of their document."""


class _Phrase(msgspec.Struct):
    start: int
    end: int
    text: str | None = None
    head: int | None = None


class _Anaphor(_Phrase, kw_only=True):
    antecedent: _Phrase | None
    confidence: Annotated[float, msgspec.Meta(ge=0, le=1)] = 1.0
    kind: Literal["pronoun", "description", "name"] = "pronoun"


class _Document(msgspec.Struct):
    id: str | int
    anaphors: list[_Anaphor]


def read_gold_links(path: FilePath, passages: Iterable[Stored]) -> GoldLinks:
    """The file's links, each checked against the text of its document among these passages."""
    rows: dict[str, tuple[str, list[_Anaphor]]] = {}
    for row in json_rows(read_lines(path)):
        where = place(path, row.number)
        try:
            document = msgspec.convert(row.values, _Document)
        except msgspec.ValidationError as error:
            raise AnaphoraError(f"{where} {row.fault or f'is not a row of `qa resolve --json` ({error})'}.") from error
        if rows.setdefault(str(document.id), (where, document.anaphors))[0] != where:
            raise AnaphoraError(f"{where}: the document {document.id!r} was listed before.")
    if not rows:
        raise AnaphoraError(f"{path} holds no links.")
    links, unused = {}, dict(rows)
    for key, group in groupby(passages, attrgetter("key")):
        own = [stored.passage for stored in group]
        if name := next((name for name in names_of(own[0].origin.id) if name in rows), None):
            where, anaphors = rows[name]
            text = "".join(passage.text for passage in own)
            links[key] = [_link(anaphor, text, where) for anaphor in sorted(anaphors, key=attrgetter("start"))]
            unused.pop(name, None)
    if name := next(iter(unused), None):
        raise AnaphoraError(f"{rows[name][0]}: the index has no document {name!r}.")
    return links


def _link(anaphor: _Anaphor, text: str, where: str) -> Link:
    antecedent = _mention(anaphor.antecedent, text, where) if anaphor.antecedent else None
    return Link(_mention(anaphor, text, where), antecedent, anaphor.confidence, anaphor.kind)


def _mention(phrase: _Phrase, text: str, where: str) -> Mention:
    """Where no head is given, it is taken to be the last word."""
    start, end = phrase.start, phrase.end
    words = [start + word.start() for word in re.finditer(r"\S+", text[start:end])]
    if start < 0 or end > len(text) or not words or phrase.text not in (None, text[start:end]):
        raise AnaphoraError(f"{where}: {phrase.text or 'a phrase'!r} is not at {start} to {end} of the document.")
    if not start <= (head := words[-1] if phrase.head is None else phrase.head) < end:
        raise AnaphoraError(f"{where}: the head {head} lies outside its phrase, which is at {start} to {end}.")
    return Mention(text[start:end], start, end, head)


@dataclass(frozen=True, eq=False)
class Linked(Overlay):
    """A snapshot whose passages carry these links, as if they had been found when it was indexed."""

    links: GoldLinks

    def search(self, weights: Mapping[str, float], limit: int, within: str | None = None) -> list[Stored]:
        return [Stored(key, self._linked(key, found)) for key, found in self.snapshot.search(weights, limit, within)]

    def passages(self, key: str, first: int, last: int) -> list[Passage]:
        return [self._linked(key, found) for found in self.snapshot.passages(key, first, last)]

    def _linked(self, key: str, passage: Passage) -> Passage:
        inside = range(passage.start, passage.start + len(passage.text))
        return replace(passage, links=tuple(link for link in self.links.get(key, ()) if link.anaphor.start in inside))
