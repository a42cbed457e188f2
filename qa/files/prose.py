"""How stored text reads once its markup and line breaks are set aside, and the way back to its offsets."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

_SPACES = str.maketrans(dict.fromkeys("\n\r\t\f\v\x85\xa0\u2028\u2029", " "))


class Edit(NamedTuple):
    """A stretch that reads as other text: markup as nothing, a ligature as its letters, a `|` as a column's name."""

    start: int
    end: int
    text: str = ""


@dataclass(frozen=True, slots=True)
class Prose:
    """The text that search, the parser and the models see."""

    text: str
    start: int
    edits: tuple[Edit, ...]

    @classmethod
    def of(cls, stored: str, start: int, edits: Iterable[Edit] = ()) -> Prose:
        """The reading of `stored`, which stands at `start` in its document, under ordered edits that do not overlap."""
        inside = tuple(edit for edit in edits if start <= edit.start and edit.end <= start + len(stored))
        pieces, done = [], 0
        for edit in inside:
            pieces += [stored[done : edit.start - start], edit.text]
            done = edit.end - start
        return cls("".join([*pieces, stored[done:]]).translate(_SPACES), start, inside)

    def stored_span(self, start: int, end: int) -> tuple[int, int]:
        """The document's offsets for a non-empty stretch of this text."""
        return self._stored(start)[0], self._stored(end - 1)[1]

    def _stored(self, offset: int) -> tuple[int, int]:
        """The stretch of the document behind one character."""
        position = self.start + offset
        for edit in self.edits:
            if position < edit.start:
                break
            if position < edit.start + len(edit.text):
                return edit.start, edit.end
            position += edit.end - edit.start - len(edit.text)
        return position, position + 1
