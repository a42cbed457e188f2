"""Resolving raw text of any length, a stretch at a time, so that time is linear and memory flat."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING

from coref.links import Link, Mention, Resolver
from coref.parser import load_parser
from coref.rewrite import Replacement, replacements
from coref.syntax import BLANK_LINE

if TYPE_CHECKING:
    from spacy.tokens import Doc

STRETCH = 20_000
"""The most new characters that are parsed at once."""
TAIL = 1_500
"""How many characters of one stretch are read again before the next."""

Bounds = tuple[int, int]

PARAGRAPH_BREAK = "\n\n"
_CUTS = (BLANK_LINE, re.compile(r"[.!?][\"”’)]*\s+"), re.compile(r"\s+"))
_SPACE = re.compile(r"\s{2,}|[^\S ]")


def parse(text: str, headings: Sequence[Bounds] = ()) -> Doc:
    """A parse in which no sentence crosses a blank line, and a wrapped line reads as one."""
    parser = load_parser()
    doc = parser.make_doc(_SPACE.sub(lambda gap: gap[0] if BLANK_LINE.search(gap[0]) else " " * len(gap[0]), text))
    for gap in BLANK_LINE.finditer(text):
        space = doc.char_span(*gap.span(), alignment_mode="expand")
        if space and space.start > 0 and space.end < len(doc):
            doc[space.start].is_sent_start, doc[space.end].is_sent_start = False, True
    doc.spans["headings"] = [span for bounds in headings if (span := doc.char_span(*bounds, alignment_mode="expand"))]
    return parser(doc)


class Stretch:
    """New text from `start` on, parsed behind some earlier pieces. What it gives has offsets into the whole text."""

    def __init__(
        self, text: str, pieces: list[Bounds], start: int, resolver: Resolver, headings: Sequence[Bounds]
    ) -> None:
        self._text, self._pieces, self._start = text, pieces, start
        self.end = pieces[-1][1]
        self._places = [0, *accumulate(end - begin + len(PARAGRAPH_BREAK) for begin, end in pieces[:-1])]
        inside = [
            (place + heading[0] - begin, place + min(heading[1], end) - begin)
            for place, (begin, end) in zip(self._places, pieces, strict=True)
            for heading in headings[bisect_left(headings, (begin,)) : bisect_left(headings, (end,))]
        ]
        self._doc = parse(PARAGRAPH_BREAK.join(text[begin:end] for begin, end in pieces), inside)
        self._links = resolver.resolve(self._doc)

    def links(self) -> list[Link]:
        return [link.moved(self._mention) for link in self._links if self._offset(link.anaphor.start) >= self._start]

    def replacements(self) -> list[Replacement]:
        edits = (
            Replacement(*self._bounds(start, end), text) for start, end, text in replacements(self._doc, self._links)
        )
        return [edit for edit in edits if edit.start >= self._start]

    def context(self) -> list[Bounds]:
        """What the next stretch must see: the last sentences, after those that their anaphors lead back to."""
        sentences = [(sentence.start_char, sentence.end_char) for sentence in self._doc.sents]
        length = self._places[-1] + self.end - self._pieces[-1][0]
        tail = next((start for start, _ in sentences if start >= max(length - TAIL, self._places[-1])), length)
        earlier = set()
        for link in self._links:
            if link.anaphor.start >= tail and link.antecedent and link.antecedent.start < tail:
                start, end = sentences[bisect_right(sentences, (link.antecedent.start, length)) - 1]
                short = end - start <= TAIL
                start, end = (start, end) if short else (link.antecedent.start, link.antecedent.end)
                earlier.add(self._bounds(start, end))
        return [*sorted(earlier), (self._offset(tail), self.end)]

    def _offset(self, place: int) -> int:
        piece = bisect_right(self._places, place) - 1
        begin, end = self._pieces[piece]
        return min(begin + place - self._places[piece], end)

    def _bounds(self, start: int, end: int) -> Bounds:
        return self._offset(start), self._offset(end)

    def _mention(self, mention: Mention) -> Mention:
        start, end = self._bounds(mention.start, mention.end)
        return Mention(self._text[start:end], start, end, self._offset(mention.head))


def stretches(text: str, resolver: Resolver, headings: Sequence[Bounds] = ()) -> Iterator[Stretch]:
    """The text, resolved in order. `headings` gives the offsets of its section headings, in order."""
    start, context = 0, [(0, 0)]
    while start < len(text):
        end = _cut(text, start)
        stretch = Stretch(text, [*context[:-1], (context[-1][0], end)], start, resolver, headings)
        yield stretch
        if (start := end) < len(text):
            context = stretch.context()


def resolve_text(text: str, resolver: Resolver) -> Iterator[Link]:
    for stretch in stretches(text, resolver):
        yield from stretch.links()


def _cut(text: str, start: int) -> int:
    """Where a stretch ends: with a paragraph if it can, else a sentence, else a word."""
    limit = start + STRETCH
    if limit >= len(text):
        return len(text)
    for pattern in _CUTS:
        if ends := [found.end() for found in pattern.finditer(text, start + STRETCH // 2, limit)]:
            return ends[-1]
    return limit
