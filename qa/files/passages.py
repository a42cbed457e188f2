"""Cutting a document into passages of sentences."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from qa.files.documents import Block, BlockKind, Document, Passage, line_breaks
from qa.files.prose import Edit, Prose, edits_within
from qa.files.sentences import LONGEST, Span, sentence_spans
from qa.files.titles import one_line

PASSAGE_CHARACTERS = 1500
WIDEST_GAP = 50_000
"""The most unread text, such as an embedded picture, that one passage carries."""


class _Run(NamedTuple):
    """The sentences of one passage."""

    bounds: list[Span]
    kind: BlockKind = "paragraph"
    edits: tuple[Edit, ...] = ()


def cut(document: Document) -> Iterator[Passage]:
    """The document's passages, in order. They tile its text, and each has a sentence; without any there are none."""
    origin, text, pages = document.origin, document.text, document.page_starts
    line = 1 if document.numbered_lines else None
    start, heading = 0, ""
    for number, (run, following) in enumerate(pairwise(chain(_with_ellipses(document), [None]))):
        assert run
        end = following.bounds[0][0] if following else len(text)
        if run.kind == "heading":
            heading = one_line(Prose.of(text[run.bounds[0][0] : run.bounds[-1][1]], run.bounds[0][0], run.edits).text)
        page = bisect_right(pages, start) if pages else None
        later_pages = pages[page : bisect_right(pages, end - 1)] if pages else ()
        stored = text[start:end]
        yield Passage(
            origin, number, start, stored, tuple(run.bounds), run.kind, heading, run.edits, line, page, later_pages
        )
        if line:
            line += line_breaks(stored)
        start = end


def _with_ellipses(document: Document) -> Iterator[_Run]:
    """The runs of every block. Within a huge gap, runs that read as "…" keep the passages around it small."""
    done = 0
    for block in document.blocks:
        for run in _runs(document, block):
            if run.bounds[0][0] - done > WIDEST_GAP:
                yield from _ellipses(document.text, done, run.bounds[0][0])
            done = run.bounds[-1][1]
            yield run
    if done and len(document.text) - done > WIDEST_GAP:
        yield from _ellipses(document.text, done, len(document.text))


def _ellipses(text: str, start: int, end: int) -> Iterator[_Run]:
    for place in range(start, end - 1, WIDEST_GAP):
        place += text.startswith("\r\n", place - 1)
        yield _Run([(place, place + 1)], edits=(Edit(place, place + 1, "…"),))


def _runs(document: Document, block: Block) -> Iterator[_Run]:
    """A block's sentences, in runs of even length."""
    start, end, kind = block
    edits = edits_within(document.edits, start, end) if document.edits else ()
    for edit in edits:
        if edit.end - edit.start > LONGEST and not edit.text.strip():  # No sentence should carry it.
            yield from _runs(document, Block(start, edit.start, kind))
            start = edit.end
    spans = _sentences(Prose.of(document.text[start:end], start, edits), kind)
    count = math.ceil((end - start) / PASSAGE_CHARACTERS)
    for run in _evenly(spans, count) if count > 1 else (spans,):
        if run:
            yield _Run(run, kind, edits and edits_within(edits, run[0][0], run[-1][1]))


def _evenly(spans: list[Span], count: int) -> list[list[Span]]:
    """Sentences dealt into stretches of equal length, each by where its middle lies."""
    if not spans:
        return []
    start, length = spans[0][0], spans[-1][1] - spans[0][0]
    return [list(run) for _, run in groupby(spans, key=lambda span: (sum(span) / 2 - start) * count // length)]


def _sentences(prose: Prose, kind: BlockKind) -> list[Span]:
    """The document's offsets for a block's sentences. A heading or a row is one, whatever its full stops."""
    text = prose.text
    if kind in ("heading", "row") and 0 < len(text.strip()) <= LONGEST:
        spans = [(len(text) - len(text.lstrip()), len(text.rstrip()))]
    elif not prose.edits:
        return sentence_spans(text, prose.start)
    else:
        spans = sentence_spans(text)
    # A sentence takes in the markup at its edges, so that it is quoted as it was written.
    opening = {edit.end: edit.start for edit in prose.edits if not edit.text}
    closing = {start: end for end, start in opening.items()}
    bounds, done = [], 0
    for span in spans:
        start, end = prose.stored_span(*span)
        while start in opening:
            start = opening[start]
        while end in closing:
            end = closing[end]
        if end > done:
            bounds.append((max(start, done), end))
            done = end
    return bounds
