"""What a file reader gives, and the passages that are cut from it. Offsets are half-open, into `Document.text`."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from coref.links import Link
from qa.files.prose import Edit, Prose, edits_within
from qa.files.typography import Typography, is_plain

BlockKind = Literal["paragraph", "heading", "item", "row"]


@dataclass(frozen=True, slots=True)
class Fields:
    """The fields that hold a record's text, title and id. Those left out are found by their usual names."""

    text: str | None = None
    title: str | None = None
    id: str | None = None


class Block(NamedTuple):
    """A unit that no sentence crosses."""

    start: int
    end: int
    kind: BlockKind = "paragraph"


@dataclass(frozen=True, slots=True)
class Origin:
    """Which document this is, for a citation."""

    id: str
    """A record's id, or the file's path."""
    path: str
    """The file's path."""
    title: str = ""
    row: int | None = None
    """Where a record stands in its file, from 1."""


@dataclass(frozen=True, slots=True)
class Document:
    origin: Origin
    text: str
    blocks: tuple[Block, ...]
    """In order. Text outside every block is kept but not indexed."""
    edits: tuple[Edit, ...] = ()
    page_starts: tuple[int, ...] = ()
    """The offset at which each page starts, for formats that have pages."""
    numbered_lines: bool = False
    """Whether the lines of `text` are the lines of the file."""

    @classmethod
    def of(
        cls,
        origin: Origin,
        text: str,
        blocks: Iterable[Block],
        markup: Sequence[Edit] = (),
        *,
        numbered_lines: bool = False,
    ) -> Document:
        """A document whose edits are those for its markup and, between them, those that its typography calls for."""
        blocks, typography = tuple(blocks), Typography(text)
        edits: list[Edit] = []
        for start, end, _ in blocks:
            marked = edits_within(markup, start, end) if markup else ()
            if is_plain(text[start:end]):
                edits += marked
                continue
            for edit in marked:
                edits += [*typography.edits(start, edit.start), edit]
                start = edit.end
            edits += typography.edits(start, end)
        return cls(origin, text, blocks, tuple(edits), numbered_lines=numbered_lines)


@dataclass(frozen=True, slots=True)
class Passage:
    """A block, or a run of a long block's sentences. Passages tile their document, and are all that is stored."""

    origin: Origin
    number: int
    """Its place among the document's passages, from 0."""
    start: int
    text: str
    bounds: tuple[tuple[int, int], ...]
    """The offsets of its sentences."""
    kind: BlockKind = "paragraph"
    heading: str = ""
    """The nearest heading above it."""
    edits: tuple[Edit, ...] = ()
    line: int | None = None
    """The line on which it starts."""
    page: int | None = None
    """The page on which it starts."""
    page_starts: tuple[int, ...] = ()
    """The offsets, after `start`, of the pages that start within it."""
    links: tuple[Link, ...] | None = None
    """The links of its anaphors, in the document's offsets, if it was resolved when it was indexed."""

    def slice(self, start: int, end: int) -> str:
        return self.text[start - self.start : end - self.start]

    def prose(self, start: int, end: int) -> Prose:
        """How a stretch of it reads."""
        return Prose.of(self.slice(start, end), start, self.edits)

    def line_at(self, offset: int) -> int | None:
        return None if self.line is None else self.line + line_breaks(self.text[: offset - self.start])

    def page_at(self, offset: int) -> int | None:
        return None if self.page is None else self.page + bisect_right(self.page_starts, offset)


def line_breaks(text: str) -> int:
    """How many lines end in this text, in the manner of any system."""
    return text.count("\n") + text.count("\r") - text.count("\r\n")
