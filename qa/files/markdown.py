"""Markdown. The file's text is kept as it is, and whatever the parser does not report as text is edited away."""

from __future__ import annotations

import html
import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import pyromark
from pyromark import Options

from qa.files import tables
from qa.files.documents import Block, BlockKind, Document, Fields, Origin
from qa.files.faults import MAX_NESTING, too_deep
from qa.files.opening import read_text
from qa.files.prose import Edit
from qa.files.titles import titled
from qa.files.wraps import wraps_of

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    | Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
    | Options.ENABLE_GFM
    | Options.ENABLE_WIKILINKS
)
_INLINE = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}
_KINDS: dict[str, BlockKind] = {"Heading": "heading", "Item": "item", "CodeBlock": "item"}
_TITLE = re.compile(r"""^title\s*[:=][ \t]*["']?(.*?)["']?\s*$""", re.IGNORECASE | re.MULTILINE)
_HTML = re.compile(
    r"(?P<hidden><!--.*?(?:-->|\Z)|<(?P<name>script|style|nav)\b.*?(?:</(?P=name)>|\Z))"
    r"|(?P<parting>\n|</?(?:br|p|div|li|tr|h[1-6])\b[^<>]*>)|(?P<space></t[dh]>)|(?P<tag><[^<>]*>)|&#?\w+;|[^<&\n]+|.",
    re.IGNORECASE | re.DOTALL,
)


def read_markdown(path: str, fields: Fields) -> Iterator[Document]:
    text = read_text(path)
    reader = _Reader(re.sub(r"\r(?!\n)", "\n", text).replace("\xa0", " "))
    for name, detail, start, end in _events(reader.text):
        reader.take(name, detail, start, end)
        if len(reader.open) > MAX_NESTING:
            raise too_deep(path)
    document = Document.of(Origin(path, path), text, reader.blocks, reader.edits, numbered_lines=True)
    yield titled(document, reader.title)


def _events(text: str) -> Iterator[tuple[str, Any, int, int]]:
    """The parser's events, with offsets in characters where it counts bytes."""
    later_bytes = array("q", (found.start() for found in re.finditer(rb"[\x80-\xbf]", text.encode())))
    for event, span in pyromark.events_with_range(text, options=_OPTIONS):
        name, detail = _tagged(event)
        start, end = (place - bisect_left(later_bytes, place) for place in (span["start"], span["end"]))
        yield name, _tagged(detail)[0] if name in ("Start", "End") else detail, start, end


def _tagged(value: Any) -> tuple[str, Any]:
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


class _Reader:
    """Gathers the pieces of a block, line by line or cell by cell. A piece is a stretch and how it reads."""

    def __init__(self, text: str) -> None:
        self.text, self.title = text, ""
        self.blocks: list[Block] = []
        self.edits: list[Edit] = []
        self.open: list[str] = [""]
        self.lines: list[list[Edit]] = [[]]
        self.columns: list[str] = []

    def take(self, name: str, detail: Any, start: int, end: int) -> None:
        within = self.open[-1]
        match name:
            case "Start" | "End" if detail in _INLINE:
                # Marks the markup's outer edge, so that the block takes it in.
                self.lines[-1].append(Edit(start, start) if name == "Start" else Edit(end, end))
            case "Start" | "End" if detail == "TableCell":
                if name == "End":
                    self.lines.append([])
            case "Start":
                self._end_block()
                self.open.append(detail)
                if detail == "HtmlBlock":
                    self._take_html(start, end)
            case "End" if within in ("TableHead", "TableRow"):
                self._end_row(start, end)
                self.open.pop()
            case "End":
                self._end_block()
                self.open.pop()
            case "Text" if within == "MetadataBlock":
                self.title = found[1] if (found := _TITLE.search(detail)) else self.title
            case "Text" if within == "CodeBlock":
                for line in re.compile(r"\S[^\r\n]*").finditer(self.text, start, end):
                    self.lines.append([Edit(*line.span(), line[0])])
            case "Text":
                self.lines[-1].append(Edit(start, end, detail))
            case "Code":
                code = self.text[start:end].strip("`")
                inside = (start + end - len(code)) // 2
                self.lines[-1] += [Edit(start, start), Edit(inside, inside + len(code), code), Edit(end, end)]
            case "InlineHtml" if detail.lower().startswith("<br"):
                self.lines[-1].append(Edit(start, end, " "))
            case "SoftBreak" | "HardBreak":
                self.lines.append([])

    def _take_html(self, start: int, end: int) -> None:
        for found in _HTML.finditer(self.text, start, end):
            if found.lastgroup == "parting":
                self.lines.append([])
            elif found.lastgroup in (None, "space"):
                self.lines[-1].append(Edit(*found.span(), " " if found.lastgroup else html.unescape(found[0])))

    def _end_block(self) -> None:
        """A paragraph's lines are one block where they are wrapped, and many where each is a note of its own."""
        lines, self.lines = [line for line in self.lines if _reading(line)], [[]]
        within = self.open[-2] if self.open[-1] == "Paragraph" else self.open[-1]
        wraps = wraps_of([_reading(line) for line in lines])
        runs: list[list[Edit]] = []
        for line, wrapped in zip(lines, wraps, strict=True):
            if runs and (wrapped or within == "Heading") and within != "CodeBlock":
                between = self.text[runs[-1][-1].end : line[0].start]
                runs[-1] += [Edit(runs[-1][-1].end, line[0].start, between if between.isspace() else " "), *line]
            else:
                runs.append(line)
        for run in runs:
            self._add(run, _KINDS.get(within, "paragraph"))

    def _end_row(self, start: int, end: int) -> None:
        """The bars before each cell read as its column's name."""
        cells, self.lines = self.lines, [[]]
        if self.open[-1] == "TableHead":
            self.columns = [_reading(cell) for cell in cells]
            return
        pieces: list[Edit] = []
        for column, cell in zip(self.columns, cells, strict=False):
            if _reading(cell):
                before = tables.lead_in(column, first=not pieces)
                pieces += [Edit(pieces[-1].end if pieces else start, cell[0].start, before), *cell]
        if pieces:
            end = max(start + len(self.text[start:end].rstrip()), pieces[-1].end)
            self._add([*pieces, Edit(pieces[-1].end, end, tables.ending(_reading(pieces)))], "row")

    def _add(self, pieces: list[Edit], kind: BlockKind) -> None:
        done = pieces[0].start
        for piece in pieces:
            if piece.start > done:
                self.edits.append(Edit(done, piece.start))
            if piece.start >= done and piece.text != self.text[piece.start : piece.end]:
                self.edits.append(piece)
            done = max(done, piece.end)
        self.blocks.append(Block(pieces[0].start, done, kind))


def _reading(pieces: list[Edit]) -> str:
    return "".join(piece.text for piece in pieces).strip()
