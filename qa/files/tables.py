"""A table's row as one sentence that keeps its column names.

It is shown as "Name: Vela; Founded: 1998." but read as "The Name is Vela, whose Founded is 1998.": clumsy, yet a
model that has only read prose finds the right cell far more often in that.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest

from qa.files.prose import Edit
from qa.files.rows import is_header

_FIRST, _NEXT, _IS = "The ", ", whose ", " is "
_LABEL = re.compile(r"(?:^|; )([^;:]{1,80}): ")


def word_row(cells: Iterable[tuple[str, str]]) -> str:
    """How a row of (column, value) pairs is shown."""
    named = ((_name(column), " ".join(value.split())) for column, value in cells)
    text = "; ".join(f"{name}: {value}" if name else value for name, value in named if value)
    return text + ending(text)


def word_table(rows: Sequence[Sequence[str]], *, headed: bool | None = None) -> list[str]:
    """How each row is shown. Where the format does not say whether the first row names the columns, its cells do."""
    if headed is None:
        headed = len(rows) > 1 and is_header(rows[0]) and not rows[0][0].endswith(":")
    if headed and len(rows) > 1:
        return [word_row(zip_longest(rows[0], row, fillvalue="")) for row in rows[1:]]
    # Without a header, a row of two cells is a name and its value.
    pairs = ([(row[0], row[1])] if len(row) == 2 and all(row) else [("", cell) for cell in row] for row in rows)
    return list(map(word_row, pairs))


def row_edits(shown: str, base: int = 0) -> Iterator[Edit]:
    """The edits that turn a row as it is shown, standing at `base`, into the row as it is read."""
    for label in _LABEL.finditer(shown) if "; " in shown else ():
        start, name, end = (base + place for place in (label.start(), *label.span(1)))
        yield Edit(start, name, _NEXT) if name > start else Edit(start, start + 1, _FIRST + shown[0])
        yield Edit(end, base + label.end(), _IS)


def lead_in(column: str, *, first: bool) -> str:
    """What is read before a cell, for a format whose rows are shown as they were typed."""
    if name := _name(column):
        return (_FIRST if first else _NEXT) + name + _IS
    return "" if first else "; "


def ending(row: str) -> str:
    return "." if row and row[-1] not in ".!?" else ""


@lru_cache(1024)
def _name(column: str) -> str:
    """A column's name in words. One that is known only by its place has none."""
    name = " ".join(column.replace("_", " ").split()).removesuffix(":")
    return "" if name.isdigit() and len(name) < 4 else name
