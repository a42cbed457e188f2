"""A file's title: the one that it gives itself, or else its name, and the year that tells it from its fellows."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile
from pathlib import PurePath

from qa.files.documents import Document
from qa.files.opening import suffix_of
from qa.files.prose import Prose
from qa.files.sentences import CLOSED

LONGEST = 200

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_WORD_BREAK = re.compile(r"[\s_]+|(?<!\d)-|-(?!\d)|(?<=[a-z])(?=[A-Z][a-z])|(?<=[A-Za-z]{2})(?=\d{4})")
_PLACEHOLDER = re.compile(
    r"\W*(untitled( document)?|anonymous|unspecified|title|(word )?document|powerpoint presentation)?[\s\d)]{0,2}"
    r"|microsoft word - .*|.*\.(docx?|odt|rtf|tex|dvi|pdf|indd)",
    re.IGNORECASE,
)
"""What programs put where the author gave no title."""


def one_line(text: str) -> str:
    """A title or heading as it is shown. Each passage repeats it, so it is kept short."""
    return " ".join(text.strip()[: 2 * LONGEST].split())[:LONGEST]


def titled(document: Document, metadata: str = "", header: str = "") -> Document:
    """The document under the title in its metadata, or else its opening heading. `header` is its running header."""
    opening = [
        (one_line(Prose.of(document.text[start:end], start, document.edits).text), kind)
        for start, end, kind in takewhile(lambda block: block.end - block.start <= LONGEST, document.blocks[:3])
    ]
    opening = list(takewhile(lambda line: line[1] == "heading" or not CLOSED.search(line[0]), opening))
    headings = [text for text, kind in opening if kind == "heading"]
    own = "" if _PLACEHOLDER.fullmatch(metadata := one_line(metadata)) else metadata
    nearby = " ".join(
        [*(text for text, kind in opening if kind in ("heading", "paragraph") and len(text) <= 60), header]
    )
    title = title_of(document.origin.path, own or next(iter(headings), ""), nearby)
    return replace(document, origin=replace(document.origin, title=title))


@lru_cache(1)  # Each row of a table asks.
def title_of(path: str, own: str = "", nearby: str = "") -> str:
    """`own`, or else the file's name made readable, with any year from that name, its folder's or `nearby`."""
    file = PurePath(path.encode(errors="replace").decode())
    stem = file.name[: file.name.lower().rfind(suffix_of(path))]
    title = own or one_line(_WORD_BREAK.sub(" ", stem))
    year = _YEAR.search(stem) or _YEAR.fullmatch(file.parent.name) or _YEAR.search(nearby)
    return f"{title} ({year[0]})" if year and not _YEAR.search(title) else title
