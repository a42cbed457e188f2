"""How a table's row is worded, so that each value can be found and read beside its column's name."""

from __future__ import annotations

from collections.abc import Iterable

BETWEEN_CELLS = "; "
AFTER_ROW = "."


def label(column: str) -> str:
    """What stands before a cell. A column that is known only by its place has no label."""
    name = " ".join(column.replace("_", " ").split()).removesuffix(":")
    return f"{name}: " if name and not (name.isdigit() and len(name) < 4) else ""


def word_row(cells: Iterable[tuple[str, str]]) -> str:
    """One sentence from (column, value) pairs: "Name: Vela; Founded: 1998."."""
    text = BETWEEN_CELLS.join(label(column) + " ".join(value.split()) for column, value in cells if value.strip())
    return text if not text or text[-1] in ".!?" else text + AFTER_ROW
