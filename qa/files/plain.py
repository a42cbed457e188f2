"""Plain text: its paragraphs, list items and headings, told from the way that it is laid out in lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from qa.files.documents import Block, Document, Fields, Origin
from qa.files.opening import read_text
from qa.files.sentences import CLOSED
from qa.files.titles import titled

WIDEST_WRAP = 200
NARROWEST_WRAP = 60
"""For lines that no full stop shows to be prose."""

_BLANK_LINE = re.compile(r"\n\s*\n")
_LINE = re.compile(r"\S(?:.*\S)?")
_RULE = re.compile(r"[-=_*~#+ ]{3,}")
MARKER = re.compile(r"(?:[-*+•◦▪‣●·–]|\(?(?:\d{1,2}|[a-z])[.)])\s+(?=\S)")
_LABEL = re.compile(r"[A-Z][\w' ]{0,24}:\s")
_HEADING = re.compile(r"(?:[\d.]+ )?[A-Z].*[\w)]")
_STOP = re.compile(r"""[.!?]["'”’)\]]*(?:\s|$)""")
_LINKING_WORD = re.compile(
    "a|an|the|of|to|in|on|at|by|for|from|with|and|or|but|nor|as|than|that|which|who|whose|its|their|his|her|our"
    "|is|are|was|were|be|been|has|have|had|into|between|under|about"
)
_DANGLING = re.compile(rf"(?:[,&\xad]|\w[-–—/]|(?:^|\s)(?:{_LINKING_WORD.pattern}))$")
_OPENING_WORD = re.compile("The|A|An|He|She|It|They|We|This|These|There|His|Her|Its|Their|Our|In|On|At|After|When|If")


def read_plain(path: str, fields: Fields) -> Iterator[Document]:
    text = read_text(path)
    yield titled(Document.of(Origin(path, path), text, blocks_of(text), numbered_lines=True))


def document(origin: Origin, text: str) -> Document:
    """A record's text as a document."""
    return Document.of(origin, text, blocks_of(text))


def with_newlines(text: str) -> str:
    """The text with every line ending in a line feed, and every offset as it was."""
    return text.replace("\r\n", " \n").replace("\r", "\n") if "\r" in text else text


def blocks_of(text: str) -> list[Block]:
    text = with_newlines(text)
    blocks: list[Block] = []
    end = 0
    for paragraph in _BLANK_LINE.split(text):
        if paragraph := paragraph.strip():
            start = text.index(paragraph[0], end)
            end = start + len(paragraph)
            blocks += unwrap(text, start, end) if "\n" in paragraph or len(paragraph) < 200 else [Block(start, end)]
    for place, (block, following) in enumerate(pairwise(blocks)):
        if (
            block.end - block.start <= 80
            and block.kind == "paragraph"
            and _heads(text, block, following, first=not place)
        ):
            blocks[place] = block._replace(kind="heading")
    return blocks


def unwrap(text: str, start: int, end: int) -> list[Block]:
    """The blocks in a run of lines, where a line break may be a hard wrap or may part paragraphs or items."""
    found = list(_LINE.finditer(text, start, end))
    lines = [line[0] for line in found]
    blocks: list[Block] = []
    for place, (line, wrapped) in enumerate(zip(found, wraps_of(lines), strict=False)):
        if _RULE.fullmatch(line[0]):
            if place and blocks and blocks[-1][:2] == found[place - 1].span() and not CLOSED.search(lines[place - 1]):
                blocks[-1] = blocks[-1]._replace(kind="heading")
        elif wrapped:
            blocks[-1] = blocks[-1]._replace(end=line.end())
        elif marker := MARKER.match(line[0]):
            blocks.append(Block(line.start() + marker.end(), line.end(), "item"))
        else:
            blocks.append(Block(*line.span()))
    return blocks


def wraps_of(lines: list[str]) -> list[bool]:
    """For each line, whether it carries on from the one before."""
    width = max((len(line) for line in lines if len(line) <= WIDEST_WRAP), default=0)
    wraps = [False] * len(lines)
    closes = False  # Whether a full stop comes before the next break that is no wrap.
    listed = sum(bool(MARKER.match(line)) for line in lines) > 1
    for place in range(len(lines) - 1, 0, -1):
        closes = closes or bool(_STOP.search(lines[place]))
        # A heading can be the longest line, unless the lines below it are wrapped too.
        heading = place == 1 and not any(wraps[2:3]) and _is_title_case(lines[0])
        wraps[place] = _is_wrap(lines[place - 1], lines[place], width, closes=closes, heading=heading, listed=listed)
        closes = closes and wraps[place]
    return wraps


def _is_wrap(line: str, following: str, width: int, *, closes: bool, heading: bool, listed: bool) -> bool:
    if _RULE.fullmatch(line) or _RULE.fullmatch(following):
        return False
    word, closed, dangles = following.split(maxsplit=1)[0], CLOSED.search(line[-40:]), _DANGLING.search(line[-12:])
    full = len(line) + len(word) >= 0.7 * width
    if MARKER.match(following):  # A lone "9." may be the end of "Interstate 9."
        return (
            word[0].isalnum() and not (listed or closed or line[-1] == ":") and bool(dangles or (full and not heading))
        )
    if dangles:
        return True
    if len(line) > WIDEST_WRAP:
        return word[0].islower() and not closed
    if closed:  # Perhaps by an abbreviation, which is for the sentence splitter to say.
        return not MARKER.match(line) or full
    if word[0].islower():
        return closes or (full and width >= NARROWEST_WRAP)
    if _OPENING_WORD.fullmatch(word) or (_LABEL.match(following) and (_LABEL.match(line) or width < NARROWEST_WRAP)):
        return False
    return full and closes and not heading


def _heads(text: str, block: Block, following: Block, *, first: bool) -> bool:
    """Whether a short block is the heading of the next."""
    line = text[block.start : block.end]
    if not _HEADING.fullmatch(line) or (_LABEL.match(line) and not _is_title_case(line)):
        return False
    if "\n" not in text[block.end : following.start - 1] and not _STOP.search(text, following.start, following.end):
        return False  # One of a list of names, typed a line each.
    above_prose = following.kind == "item" or _STOP.search(text, following.start, following.end)
    return _is_title_case(line) or bool(above_prose and line.count(" ") < (10 if first else 4))


def _is_title_case(line: str) -> bool:
    return all(not word[0].islower() or (len(word) < 4 and _LINKING_WORD.fullmatch(word)) for word in line.split())
