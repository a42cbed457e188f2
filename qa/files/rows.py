"""The rows of JSON Lines, CSV and TSV files, as people and spreadsheets really save them."""

from __future__ import annotations

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice, tee, zip_longest
from statistics import median_high
from typing import Any, NamedTuple

from qa.files.faults import MAX_TEXT
from qa.files.opening import FilePath, read_lines, suffix_of

_SAMPLE = 100
_JSON = json.JSONDecoder(strict=False)  # Pasted text brings raw tabs and control codes into strings.
_NOTE = re.compile(r"\s*(//|```|$)")
_VALUE = re.compile(r"[-+$£€]?(?!(19|20)\d\d$)\d[\d.,]*%?|(\S+\s+){4,}\S+[.!]|.{150,}", re.DOTALL)


class Row(NamedTuple):
    number: int
    """Its line in JSON Lines, or the row that a spreadsheet shows it in, from 1."""
    values: dict[str, Any]
    """By name as written. The columns of a table without a header are named "1", "2" and so on."""
    fault: str = ""
    """Why it has no values, worded to follow "line 3"."""

    def get(self, *names: str) -> Any:
        """The value under the first of these names that the row has, however it is spelled there, or None."""
        found = named(self.values, names)
        return self.values[found[0]] if found else None


def named(fields: Iterable[str], names: Iterable[str]) -> list[str]:
    """The fields that have one of these names, in the order of `names`. "Doc ID" has the name "doc_id"."""
    spelled = [(_plain(field), field) for field in fields]
    return [field for name in map(_plain, names) for plain, field in spelled if plain == name]


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def read_rows(path: FilePath) -> Iterator[Row]:
    """The rows of a CSV or TSV file, or else of JSON Lines."""
    return table_rows(path) if suffix_of(path) in (".csv", ".tsv") else json_rows(read_lines(path))


def json_rows(lines: Iterable[str]) -> Iterator[Row]:
    """A row for each line but blank ones, comments and code fences."""
    for number, line in enumerate(lines, 1):
        if not _NOTE.match(line):
            try:
                yield json_row(number, parse_json(line))
            except ValueError as error:
                yield Row(number, {}, f"is not valid JSON ({getattr(error, 'msg', error)})")


def json_row(number: int, value: object) -> Row:
    return Row(number, value) if isinstance(value, dict) else Row(number, {}, "is not a JSON object")


def parse_json(text: str) -> Any:
    """The value of a JSON text, or a `ValueError`."""
    try:
        return _JSON.decode(text)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def table_rows(path: FilePath) -> Iterator[Row]:
    """The rows below the header. The separator is the one that fits; titles above and empty rows are passed over."""
    separator, records = _records(path)
    sample = list(islice(records, _SAMPLE))
    names, first = _header([cells for _, cells in sample]) if sample else ([], 0)
    lengths = [sum(map(len, column)) for column in zip(*(cells for _, cells in sample[first:]), strict=False)]
    text_is_last = len(names) == 1 or lengths[len(names) - 1 : len(names)] == [max(lengths, default=0)]
    for number, cells in chain(sample[first:], records):
        if names and any(cells[len(names) :]):
            if not text_is_last:
                yield Row(number, {}, f"has more cells than the header; put quotes around a cell with a {separator!r}")
                continue
            cells[len(names) - 1 :] = [f"{separator} ".join(cells[len(names) - 1 :])]
        columns = enumerate(zip_longest(names, cells, fillvalue=""), 1)
        yield Row(number, {name or str(place): cell for place, (name, cell) in columns if name or cell})


def _records(path: FilePath) -> tuple[str, Iterator[tuple[int, list[str]]]]:
    """The separator, and the numbered rows that hold anything, from the first that is not a comment."""
    csv.field_size_limit(MAX_TEXT)
    lines = read_lines(path)
    head = list(islice(lines, _SAMPLE))
    if head and (hint := re.fullmatch(r'"?sep=(.)"?\s*', head[0])):
        separator, head = hint[1], head[1:]
    else:
        separators = "\t,;|" if suffix_of(path) == ".tsv" else ",\t;|"
        separator = max(separators, key=lambda separator: _fit(head, separator))
    numbered = enumerate(_cells(chain(head, lines), separator), 1)
    filled = ((number, cells) for number, cells in numbered if any(map(str.strip, cells)) and cells[0][:3] != "```")
    return separator, dropwhile(lambda record: re.match("# .*:", record[1][0]), filled)


def _header(rows: list[list[str]]) -> tuple[list[str], int]:
    """The column names, if there are any, and the place of the first row of data."""
    # A title, or a row of group names, fills far fewer of the columns after the first than the table does.
    counts = [sum(map(bool, cells[1:])) for cells in rows]
    typical = median_high(counts)
    top = next(place for place, count in enumerate(counts) if count > typical / 2) if typical else 0
    if len(rows[0]) == 1 and rows[0][0].isidentifier() and not is_header([" ".join(rows[top])]):
        top = 0  # One column, of sentences with commas in them.
    names = rows[top]
    if not is_header(names):
        return [], top
    match rows[top + 1 : top + 3]:
        case [["", *_] as units, data] if is_header(units) and max(map(len, units)) < 8 and not is_header(data):
            pairs = zip_longest(names, units, fillvalue="")
            return _distinct([f"{name} ({unit})" if unit.strip("-") else name for name, unit in pairs]), top + 2
    return _distinct(names), top + 1


def _fit(lines: list[str], separator: str) -> float:
    """The share of rows that this separator cuts into the same number of cells, if that is more than one."""
    widths = Counter(map(len, _cells(lines, separator)))
    return max((count / widths.total() for width, count in widths.items() if width > 1), default=0)


def _cells(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """Each row's cells. A stray quotation mark, which would swallow the rows below it, is read as text."""
    lines, again = tee(lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        before = reader.line_num
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        used = list(islice(again, reader.line_num - before))
        if cells is not None:
            yield cells
            continue
        for line in used:
            literal = separator == "\t" or line.count('"') % 2
            yield line.rstrip("\r\n").split(separator) if literal else next(csv.reader([line], delimiter=separator))


def is_header(cells: Iterable[str]) -> bool:
    """Whether a table's first row can be its column names: it holds no sentence, and no number but a year."""
    return not any(_VALUE.fullmatch(cell.strip()) for cell in cells)


def _distinct(names: list[str]) -> list[str]:
    """Column names without stray spaces, and numbered where they repeat."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in (" ".join(name.split()) for name in names):
        seen[name] += 1
        distinct.append(f"{name} {seen[name]}" if name and seen[name] > 1 else name)
    return distinct
