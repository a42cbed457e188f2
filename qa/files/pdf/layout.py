"""What on a PDF page is body text, and in what order it is read."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby, islice, pairwise
from statistics import median

from qa.files.pdf.runs import Run, rows_of

_PAGE_NUMBER = re.compile(r"[-–— ]*(?:[Pp]age )?(?:\d{1,3}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?[-–— ]*")
_NUMBER = re.compile(r"\d{1,6}")
_EDGE = 4


def body_size(runs: Iterable[Run]) -> float:
    """The size that most of the text is set in."""
    sizes: Counter[float] = Counter()
    for run in runs:
        sizes[round(run.size, 1)] += len(run.text)
    return max(sizes, key=sizes.__getitem__, default=1)


def without_margins(pages: list[list[Run]]) -> tuple[list[list[Run]], str]:
    """The pages less their page numbers and running headers and footers, and the text of the first header."""
    size = body_size(run for page in pages for run in page)
    edges = [(rows[:_EDGE], rows[::-1][:_EDGE]) for rows in map(rows_of, pages)]
    seen: Counter[Hashable] = Counter()
    for number, both in enumerate(edges):
        seen.update({key for edge in both for row, inner in _inwards(edge) for key in _keys(row, inner, number, size)})
    apart, near = 3 if len(pages) > 4 else 2, max(2, min(3, len(pages)), len(pages) // 2)

    def margin(edge: list[list[Run]], number: int) -> Iterator[Run]:
        for row, inner in _inwards(edge):
            needed = near if _is_near(row, inner) else apart  # A line that adjoins the body may recur by chance.
            numbering = _PAGE_NUMBER.fullmatch(_text(row)) and not _is_near(row, inner)
            if not (numbering or any(seen[key] >= needed for key in _keys(row, inner, number, size))):
                break
            yield from row

    margins = [[list(margin(edge, number)) for edge in both] for number, both in enumerate(edges)]
    bodies = [[run for run in page if run not in top + foot] for page, (top, foot) in zip(pages, margins, strict=True)]
    return bodies if any(bodies) else pages, next((_text(top) for top, _ in margins if top), "")


def _inwards(edge: list[list[Run]]) -> Iterable[tuple[list[Run], list[Run]]]:
    """The rows that could be in a margin, each with the next towards the middle of the page."""
    return islice(pairwise([*edge, []]), _EDGE - 1)


def _text(row: list[Run]) -> str:
    return " ".join(run.text for run in row)


def _keys(row: list[Run], inner: list[Run], page: int, size: float) -> Iterator[Hashable]:
    """What a running header has in common with its like: its height, and its text or the page's number or both."""
    text, height = _text(row), round(row[0].y / 3)
    if _is_table(row, inner) or (_is_near(row, inner) and text.endswith(".")):
        return
    yield height, text
    # Neither "Chapter 2" nor "Room 2 is free."
    if (row[0].size < size * 1.1 or "page" in text.lower()) and not text.endswith("."):
        for number in _NUMBER.finditer(text):
            before, after = text[: number.start()], text[number.end() :]
            yield height, int(number[0]) - page, before, after
            if not (before and after) and not row[0].bold and not _is_near(row, inner):
                yield height, int(number[0]) - page


def _is_near(row: list[Run], other: list[Run]) -> bool:
    return bool(other) and abs(row[0].y - other[0].y) < 1.6 * row[0].size


def _is_table(row: list[Run], other: list[Run]) -> bool:
    """Whether a repeated row is the header of a table that goes on from page to page."""
    return len(row) > 1 and len(row) == len(other) and abs(row[0].y - other[0].y) < 2.4 * row[0].size


def columns_of(runs: list[Run]) -> list[list[Run]]:
    """A page's stretches of text in reading order: columns from the left, between whatever spans them."""
    if (gutter := _gutter(runs)) is None:
        return [runs] if runs else []
    columns: list[list[Run]] = []
    rows = rows_of(runs)
    for spanning, group in groupby(range(len(rows)), key=lambda place: _spans(rows, place, gutter)):
        band = [run for place in group for run in rows[place]]
        if spanning:
            columns.append(band)
        else:
            columns += columns_of([run for run in band if run.left < gutter])
            columns += columns_of([run for run in band if run.left >= gutter])
    return columns


def _spans(rows: list[list[Run]], place: int, gutter: float) -> bool:
    """Whether a row crosses the gutter, as a line or as one of a table's rows of short cells."""

    def is_cells(row: list[Run]) -> bool:
        return len(row) > 2 and row[0].left < gutter < row[-1].left and not any(map(_is_prose, row))

    row = rows[place]
    if is_cells(row) and sum(map(is_cells, rows[max(place - 1, 0) : place + 2])) > 1:
        return True
    # A line may stick out of its column, which it has if the next column has a line of its own.
    beside = any(abs(run.left - gutter) < 4 for run in row)
    return not beside and any(run.left < gutter < run.right - run.size for run in row)


def _is_prose(run: Run) -> bool:
    return run.text.count(" ") >= 2 and run.right - run.left > 8 * run.size


def _gutter(runs: list[Run]) -> float | None:
    """Where a column of prose starts that has another beside it. A table's columns are narrower, or not both prose."""
    starts = Counter(round(run.left) for run in runs if _is_prose(run))
    for start, count in starts.most_common(8):
        gutter = start - 2
        beside = [run for run in runs if abs(run.left - start) < 2]
        top, bottom = min(run.y for run in beside) - 1, max(run.y for run in beside) + 1
        below = 1 if count > 1 else 4  # A column of one line shows only by the lines beside and below it.
        level = [run for run in runs if top - run.size <= run.y <= bottom + below * run.size]
        left = [run for run in level if run.right < gutter]
        crossing = sum(run.left < gutter < run.right for run in level)
        prose = len(left) > 1 and all(median(map(_is_prose, side)) >= 0.5 for side in (left, beside))
        if prose and count > crossing and not _is_grid(left, beside):
            return gutter
    return None


def _is_grid(left: list[Run], right: list[Run]) -> bool:
    """Whether two stacks of wordy lines are a table's cells: they pair off, and none carries on in lower case."""
    paired = {round(run.y) for run in left} == {round(run.y) for run in right}
    return paired and not any(run.text[0].islower() or run.text[-1] == "." for run in left)
