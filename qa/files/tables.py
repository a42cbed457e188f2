"""How a table's row is worded, so that each value can be found and read beside its column's name."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from qa.files.rows import is_header

BETWEEN_CELLS = "; "


def label(column: str) -> str:
    """What stands before a cell. A column that is known only by its place has no label."""
    name = " ".join(column.replace("_", " ").split()).removesuffix(":")
    return f"{name}: " if name and not (name.isdigit() and len(name) < 4) else ""


def ending(row: str) -> str:
    return "." if row and row[-1] not in ".!?" else ""


def word_row(cells: Iterable[tuple[str, str]]) -> str:
    """One sentence from (column, value) pairs: "Name: Vela; Founded: 1998."."""
    text = BETWEEN_CELLS.join(label(column) + " ".join(value.split()) for column, value in cells if value.strip())
    return text + ending(text)


def word_table(rows: Sequence[Sequence[str]], *, headed: bool | None = None) -> list[str]:
    """A sentence for each row. Where the format does not say whether the first row names the columns, its cells do."""
    if headed is None:
        headed = len(rows) > 1 and is_header(rows[0]) and not rows[0][0].endswith(":")
    if headed and len(rows) > 1:
        return [word_row(zip_longest(rows[0], row, fillvalue="")) for row in rows[1:]]
    # Without a header, a row of two cells is a name and its value.
    return [
        word_row([(row[0], row[1])] if len(row) == 2 and all(row) else (("", cell) for cell in row)) for row in rows
    ]
