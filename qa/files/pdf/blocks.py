"""A PDF's lines, in reading order, become headings, paragraphs, items and table rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

from qa.files.composing import Part
from qa.files.documents import BlockKind
from qa.files.pdf.layout import body_size
from qa.files.pdf.runs import Run, rows_of
from qa.files.sentences import CLOSED
from qa.files.tables import word_table
from qa.files.wraps import MARKER, wraps_of

_LONGEST_HEADING = 150


@dataclass(frozen=True, slots=True)
class _Line:
    run: Run
    page: int
    drop: float | None
    """How far below the line before it stands, in its own size, unless it starts a column."""
    row: bool = False
    """Whether it is a table's row, already worded."""


def parts_of(pages: list[list[list[Run]]]) -> Iterator[Part]:
    """The blocks of pages that are given as their columns."""
    lines = [line for number, page in enumerate(pages) for column in page for line in _lines(column, number)]
    size = body_size(line.run for line in lines)
    page = 0
    for group in _groups(lines, size):
        for block, kind in _blocks(group, size):
            text = ""
            for line in block:
                marker = kind == "item" and not text and MARKER.match(line.run.text)
                text += "\n" + "\f" * (line.page - page) + line.run.text[marker.end() if marker else 0 :]
                page = line.page
            yield Part(text, kind)


def _groups(lines: list[_Line], size: float) -> list[list[_Line]]:
    """The lines that neither space nor type sets apart, across columns and pages."""
    leading = median_low([line.drop for line in lines if line.drop] or [0])
    groups: list[list[_Line]] = []
    for line in lines:
        if line.drop is None:
            _lift_footnotes(groups, line, size)
        if groups and _goes_on(groups[-1][-1], line, leading):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _lift_footnotes(groups: list[list[_Line]], line: _Line, size: float) -> None:
    """Put the small print at a column's foot before the unfinished paragraph that it would otherwise cut in two."""
    place = len(groups) - 1
    while place > 0 and groups[place][0].run.size < min(size, line.run.size) * 0.95:
        place -= 1
    above = groups[place] if groups else []
    unfinished = above and _same_type(above[-1].run, line.run) and not CLOSED.search(above[-1].run.text)
    if unfinished and above[0].page == groups[-1][-1].page:
        groups.append(groups.pop(place))


def _same_type(one: Run, other: Run) -> bool:
    return abs(one.size - other.size) < 0.06 * one.size and one.bold == other.bold


def _goes_on(last: _Line, line: _Line, leading: float) -> bool:
    if last.row or line.row:
        return False
    closed = CLOSED.search(last.run.text)
    if not closed and line.run.text[0].islower() and abs(last.run.size - line.run.size) < 0.06 * last.run.size:
        return True
    if not _same_type(last.run, line.run):
        return False
    if line.drop is None:
        return True
    indented = closed and line.run.left - last.run.left > 0.8 * line.run.size and not MARKER.match(last.run.text)
    return line.drop < max(1.25 * leading, 1.35) and not indented


def _blocks(group: list[_Line], size: float) -> Iterator[tuple[list[_Line], BlockKind]]:
    first, texts = group[0], [line.run.text for line in group]
    prominent = first.run.size > 1.12 * size or (first.run.bold and not CLOSED.search(texts[-1]))
    if first.row:
        yield group, "row"
    elif prominent and sum(map(len, texts)) <= _LONGEST_HEADING and not texts[-1].endswith("."):
        yield group, "heading"
    else:
        starts = [place for place, wrapped in enumerate(wraps_of(texts)) if not wrapped]
        for start, end in pairwise([*starts, len(group)]):
            yield group[start:end], "item" if MARKER.match(texts[start]) else "paragraph"


def _lines(column: list[Run], page: int) -> Iterator[_Line]:
    rows = rows_of(column)
    place = 0
    while place < len(rows):
        row = rows[place]
        cells, used = _table(rows[place:]) if len(row) > 1 else ([], 0)
        if len(cells) > 1:
            yield from (_Line(row[0]._replace(text=text), page, 0, row=True) for text in word_table(cells))
            place += used
        else:
            widest = max(row, key=lambda run: len(run.text))
            run = widest._replace(text=" ".join(run.text for run in row), left=row[0].left)
            yield _Line(run, page, (run.y - rows[place - 1][0].y) / run.size if place else None)
            place += 1


def _table(rows: list[list[Run]]) -> tuple[list[list[str]], int]:
    """The cells of the table that the first row would head, and how many rows it takes up."""
    head = rows[0]
    if any(run.text[0].islower() for run in head[1:]) and not head[0].text.istitle():
        return [], 0  # A line of justified prose, stretched.
    if rows[1:] and len(rows[1]) == len(head) + 1 and rows[1][0].right < head[0].left:
        head = [rows[1][0]._replace(text=""), *head]  # The corner cell is empty.
    cells = [[run.text for run in head]]
    for used, (above, row) in enumerate(pairwise(rows), 1):
        places = [_column_of(run, head) for run in row]
        drop = (row[0].y - above[0].y) / row[0].size
        wrapped = drop < 1.35 and len(row) < len(head) and (places[0] != 0 or row[0].text[0].islower())
        if None in places or drop > 3.5 or (len(set(places)) < 2 and not wrapped):
            return cells, used
        if not wrapped:
            cells.append([""] * len(head))
        for place, run in zip(places, row, strict=True):
            cells[-1][place or 0] += f" {run.text}"
    return cells, len(rows)


def _column_of(run: Run, head: list[Run]) -> int | None:
    """The one column that a run stands in or nearest to."""
    overlaps = [min(run.right, name.right) - max(run.left, name.left) for name in head]
    return None if sum(overlap > 0 for overlap in overlaps) > 1 else overlaps.index(max(overlaps))
