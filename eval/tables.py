"""A table, and the ways to write it. In each, text stays text."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from qa.interfaces.terminal import printable

_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")
_LATEX = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After the end of a row, these would be read as its options.
    "[": "{[}",
    "*": "{*}",
}


@dataclass(frozen=True, slots=True)
class Table:
    """The first column names the rows, and the others hold figures."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    def text(self) -> str:
        cells = self._cells()
        first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
        lines = ["  ".join([name.ljust(first), *map(str.rjust, rest, widths)]).rstrip() for name, *rest in cells]
        return _lines(printable(self.caption), *lines, *self._noted(printable))

    def markdown(self) -> str:
        header, *rows = (f"| {' | '.join(map(_markdown, row))} |" for row in self._cells())
        rule = "|---|" + "--:|" * (len(self.header) - 1)
        return _lines(f"**{_markdown(printable(self.caption))}**", "", header, rule, *rows, "", *self._noted(_markdown))

    def csv(self) -> str:
        written = io.StringIO()
        csv.writer(written, lineterminator="\n").writerows(map(_spreadsheet, row) for row in self._cells())
        return written.getvalue()

    def latex(self) -> str:
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in self._cells())
        return _lines(
            r"\begin{table*}",
            r"\centering\small",
            rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}",
            *[r"\hline", header, r"\hline", *rows, r"\hline"],
            r"\end{tabular}",
            rf"\caption{{{_latex(printable(f'{self.caption}. {self.note}'))}}}",
            r"\end{table*}",
        )

    def _cells(self) -> list[list[str]]:
        return [list(map(printable, row)) for row in [self.header, *self.rows]]

    def _noted(self, escape: Callable[[str], str]) -> list[str]:
        return [escape(printable(self.note))] if self.note else []


def _lines(*lines: str) -> str:
    return "\n".join(lines) + "\n"


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text)


def _spreadsheet(text: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe as text, not as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text) else text


def _latex(text: str) -> str:
    return f"${text}$" if _NUMBER.fullmatch(text) else text.translate(str.maketrans(_LATEX))
