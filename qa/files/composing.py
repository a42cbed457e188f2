"""A text of our own making, for the formats whose files have none that offsets could point into."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from qa.files.documents import Block, BlockKind, Document, Origin
from qa.files.prose import Prose
from qa.files.tables import row_edits
from qa.files.titles import titled
from qa.files.typography import Typography

_BETWEEN = "\n\n"


class Part(NamedTuple):
    """A block to be. Its text may still have line breaks, and a form feed where each new page starts."""

    text: str
    kind: BlockKind = "paragraph"


def compose(path: str, parts: Iterable[Part], title: str = "", header: str = "", *, paged: bool = False) -> Document:
    """A document with a block on a line for each part, so that a citation reads as the sentence does on the page."""
    parts = list(parts)
    typography = Typography(_BETWEEN.join(part.text for part in parts))
    texts, blocks, page_starts = [], [], [0]
    source = length = 0
    for part in parts:
        start, end = source + len(part.text) - len(part.text.lstrip()), source + len(part.text.rstrip())
        edits = list(typography.edits(start, end))
        for page in re.finditer(r"\f(?=(\s*))", part.text) if paged else ():
            before = typography.text[start : source + page.end(1)]
            page_starts.append(length + len(Prose.of(before, start, edits).text))
        if (text := Prose.of(typography.text[start:end], start, edits).text).strip():
            texts.append(text)
            blocks.append(Block(length, length + len(text), part.kind))
            length += len(text) + len(_BETWEEN)
        source += len(part.text) + len(_BETWEEN)
    text = _BETWEEN.join(texts)
    rows = [edit for start, end, kind in blocks if kind == "row" for edit in row_edits(text[start:end], start)]
    document = Document(Origin(path, path), text, tuple(blocks), tuple(rows), tuple(page_starts) if paged else ())
    return titled(document, title, header)
