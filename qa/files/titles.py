"""A file's title: its own if it has one, with what its name adds."""

from __future__ import annotations

import re
from pathlib import PurePath

from qa.files.opening import suffix_of

LONGEST = 200

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_WORD_BREAK = re.compile(r"[\s_]+|(?<!\d)-|-(?!\d)|(?<=[a-z])(?=[A-Z][a-z])|(?<=[A-Za-z]{2})(?=\d{4})")


def one_line(text: str) -> str:
    """A title or heading as it is shown. Each passage repeats it, so it is kept short."""
    return " ".join(text[: 2 * LONGEST].split())[:LONGEST]


def title_of(path: str, own: str = "") -> str:
    """`own`, or else the file's name made readable. A year in the name or the folder's name is never lost."""
    file = PurePath(path.encode(errors="replace").decode())
    stem = file.name[: file.name.lower().rfind(suffix_of(path))]
    title = one_line(own) or one_line(_WORD_BREAK.sub(" ", stem))
    year = _YEAR.search(stem) or _YEAR.fullmatch(file.parent.name)
    return f"{title} ({year[0]})" if year and not _YEAR.search(title) else title
