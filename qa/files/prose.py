"""How stored text reads once its markup and line breaks are set aside, and the way back to its offsets."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

_SPACES = "\n\r\t\f\v\x85\xa0\u2028\u2029"


class Edit(NamedTuple):
    """A stretch that reads as other text: markup as nothing, a ligature as its letters, a `|` as a column's name."""

    start: int
    end: int
    text: str = ""


def edits_within(edits: Sequence[Edit], start: int, end: int) -> tuple[Edit, ...]:
    """Those of some ordered edits that lie wholly between two offsets."""
    first = bisect_left(edits, start, key=attrgetter("start"))
    return tuple(edits[first : bisect_right(edits, end, first, key=attrgetter("end"))])


@dataclass(frozen=True, slots=True)
class Prose:
    """The text that search, the parser and the models see."""

    text: str
    start: int
    edits: tuple[Edit, ...]
    places: tuple[int, ...] = field(default=(), repr=False)
    """Where in `text` each edit's reading starts."""

    @classmethod
    def of(cls, stored: str, start: int, edits: Sequence[Edit] = ()) -> Prose:
        """The reading of `stored`, which stands at `start` in its document, under ordered edits that do not overlap."""
        inside = edits_within(edits, start, start + len(stored)) if edits else ()
        pieces, places, done, growth = [], [], 0, -start
        for edit in inside:
            pieces += [stored[done : edit.start - start], edit.text]
            places.append(edit.start + growth)
            done, growth = edit.end - start, growth + len(edit.text) - (edit.end - edit.start)
        text = "".join([*pieces, stored[done:]])
        for space in _SPACES:  # Many times faster than `translate` on text that is not ASCII.
            text = text.replace(space, " ")
        return cls(text, start, inside, tuple(places))

    def stored_span(self, start: int, end: int) -> tuple[int, int]:
        """The document's offsets for a non-empty stretch of this text."""
        return self._stored(start)[0], self._stored(end - 1)[1]

    def _stored(self, offset: int) -> tuple[int, int]:
        """The stretch of the document behind one character."""
        if not (count := bisect_right(self.places, offset)):
            return self.start + offset, self.start + offset + 1
        edit = self.edits[count - 1]
        beyond = offset - self.places[count - 1] - len(edit.text)
        return (edit.start, edit.end) if beyond < 0 else (edit.end + beyond, edit.end + beyond + 1)
