"""TREC's SGML: a stream of <DOC> elements, in which each source has its own names for the same few things."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Iterator

from qa.files.documents import Document, Fields
from qa.files.faults import MAX_TEXT, UnreadableFile, too_large
from qa.files.opening import read_lines
from qa.files.records import documents_of
from qa.files.rows import Row

_TITLES = "HEADLINE|HEAD|HL|TI|TITLE|DOCTITLE"
_TEXTS = "LEADPARA|LP|TEXT"

_DOC = re.compile(r"(</?DOC(?:\s[^<>]*)?>)", re.IGNORECASE)
_ID = re.compile(r"""<DOCNO>\s*([^<]*)|<DOC\s[^<>]*?\bid=["']?([^"'\s>]*)""", re.IGNORECASE)
_PARAGRAPH = re.compile(r"""</?[Pp](?:\s[^<>]*)?>|\n\s*\n|(?<=[.!?"'])[ \t]*\n(?=[ \t])""")
_TAG = re.compile(r"<!--[^<>]*>|</?[A-Za-z][^<>]*>")
_ENTITIES = {"&hyph;": "-", "&blank;": " ", "&UR;": "", "&LR;": "", "&MD;": "—", "&QL;": ""}


def read_trec(path: str, fields: Fields) -> Iterator[Document]:
    return documents_of(path, _rows(path, read_lines(path)), Fields(), "document")


def _rows(path: str, lines: Iterable[str]) -> Iterator[Row]:
    number, size = 0, 0
    pieces: list[str] = []
    for line in lines:
        for place, piece in enumerate(_DOC.split(line) if "<" in line else [line]):
            if place % 2 and piece[1] != "/":
                if pieces:
                    yield Row(number, {}, "has no </DOC>")
                number, size, pieces = number + 1, 0, [piece]
            elif place % 2 and pieces:
                yield _row(number, "".join(pieces))
                pieces = []
            elif pieces:
                pieces.append(piece)
                if (size := size + len(piece)) > MAX_TEXT:
                    raise too_large(path, MAX_TEXT, f"document {number}")
    if pieces:
        yield Row(number, {}, "has no </DOC>")
    if not number:
        raise UnreadableFile(path, "it has no <DOC> element")


def _row(number: int, markup: str) -> Row:
    markup = re.sub(r"\r\n?", "\n", markup)
    id = found[1] or found[2] if (found := _ID.search(markup)) else ""
    titles, texts = _contents(markup, _TITLES), _contents(markup, _TEXTS) or _contents(markup, "BODY")
    paragraphs = [paragraph for text in texts for paragraph in _paragraphs(text)]
    title = " ".join(_paragraphs(titles[0])) if titles else ""
    return Row(number, {"id": id, "title": title, "text": paragraphs})


def _contents(markup: str, names: str) -> list[str]:
    return [found[2] for found in re.finditer(rf"(?is)<({names})(?:\s[^<>]*)?>(.*?)(?:</\1>|\Z)", markup)]


def _paragraphs(markup: str) -> Iterator[str]:
    """Newswire wraps its lines, and marks a paragraph with <P>, a blank line or an indent."""
    for entity, text in _ENTITIES.items():
        markup = markup.replace(entity, text)
    return filter(None, (" ".join(html.unescape(_TAG.sub(" ", piece)).split()) for piece in _PARAGRAPH.split(markup)))
