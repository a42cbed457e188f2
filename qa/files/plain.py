"""Plain text: its paragraphs, list items and headings, told from the way that it is laid out in lines."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from itertools import groupby

from qa.files.documents import Block, Document, Fields, Origin
from qa.files.opening import read_text
from qa.files.prose import Edit
from qa.files.titles import titled
from qa.files.wraps import LABEL, MARKER, STOP, is_title_case, wraps_of

LONGEST_HEADING = 80

_BLANK_LINE = re.compile(r"\n\s*\n")
_LINE = re.compile(r"\S(?:.*\S)?")
_RULE = re.compile(r"[-=_*~#+][-=_*~#+ ]{2,}")
_ENTITY = re.compile(r"&(?:#\d{2,6}|[a-z]{2,6});")
_HTML = re.compile(
    rf"</?(?:(?P<block>p|br|div|[ou]l|li|h[1-6])|a|b|i|u|em|strong|span)(?:\s[^<>]*|/)?>|(?P<entity>{_ENTITY.pattern})"
)
_HEADING = re.compile(r"(?:[\d.]+ )?[A-Z].*[\w)]")


def read_plain(path: str, fields: Fields) -> Iterator[Document]:
    text = read_text(path)
    if text[:100].lstrip().startswith("<DOC>"):  # TREC's files are often renamed so that an editor opens them.
        from qa.files.trec import read_trec

        yield from read_trec(path, fields)
    else:
        yield titled(Document.of(Origin(path, path), text, blocks_of(text), numbered_lines=True))


def document(origin: Origin, text: str) -> Document:
    """A record's text as a document. HTML that scraping left in it is not read."""
    leftovers = _HTML.finditer(text) if ("<" in text and "</" in text) or _ENTITY.search(text) else ()
    markup = [Edit(*found.span(), html.unescape(found["entity"] or " " * bool(found["block"]))) for found in leftovers]
    return Document.of(origin, text, blocks_of(text), markup)


def blocks_of(text: str) -> list[Block]:
    if "\r" in text:
        text = text.replace("\r\n", " \n").replace("\r", "\n")
    blocks: list[Block] = []
    end = 0
    for paragraph in _BLANK_LINE.split(text):
        if paragraph := paragraph.strip():
            start = text.index(paragraph[0], end)
            end = start + len(paragraph)
            simple = paragraph[:2].isalpha() and "\n" not in paragraph
            blocks += (Block(start, end),) if simple else _unwrapped(text, start, end)
    for place, (start, end, kind) in enumerate(blocks[:-1]):
        if end - start <= LONGEST_HEADING and kind == "paragraph" and _is_heading(text, blocks, place):
            blocks[place] = Block(start, end, "heading")
    return blocks


def _unwrapped(text: str, start: int, end: int) -> list[Block]:
    """The blocks in a run of lines. A rule parts them, and makes a heading of a lone line above it."""
    blocks: list[Block] = []
    lines: list[re.Match[str]] = []
    for ruled, group in groupby(_LINE.finditer(text, start, end), key=lambda line: bool(_RULE.fullmatch(line[0]))):
        if ruled:
            if len(lines) == 1 and not STOP.search(lines[0][0][-3:]):
                blocks[-1] = blocks[-1]._replace(kind="heading")
            continue
        lines = list(group)
        for line, wrapped in zip(lines, wraps_of([line[0] for line in lines]), strict=True):
            if wrapped:
                blocks[-1] = blocks[-1]._replace(end=line.end())
            elif marker := MARKER.match(line[0]):
                blocks.append(Block(line.start() + marker.end(), line.end(), "item"))
            else:
                blocks.append(Block(*line.span()))
    return blocks


def _is_heading(text: str, blocks: list[Block], place: int) -> bool:
    """Whether a short block is the heading of the next."""
    block, below = blocks[place : place + 2]
    line = text[block.start : block.end]
    if not _HEADING.fullmatch(line):
        return False
    above_prose = below.kind == "item" or bool(STOP.search(text, below.start, below.end))
    if is_title_case(line):  # Unless it is one of a list of names, typed a line each.
        return above_prose or text.count("\n", block.end, below.start) > 1
    return above_prose and not LABEL.match(line) and line.count(" ") < (4 if place else 10)
