"""Where the sentences of a stretch of prose start and end: sentencex's cuts, less those that English rules out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

import sentencex

LONGEST = 1000
"""The most characters in a sentence. Longer ones are cut at a clause or word."""
LONGEST_QUOTATION = 350
"""sentencex cuts nothing between quotation marks or brackets. Past this, that is a speech or a stray apostrophe."""
CLOSED = re.compile(r"""[.!?…]["'”’»)\]*_]*(?: ?\[[\w ]+\]|:[\d,–]+)*$""")
"""The end of a sentence, with any footnote marks."""

_WINDOW = 20 * LONGEST
_TITLES = tuple(f"{title}. " for title in ("Dr", "Mr", "Mrs", "Ms", "Prof", "Ft", "Mt", "vs"))
_TITLE_ENDS = {title[-4:] for title in _TITLES}
_BEFORE_NUMBER = re.compile(r"\b(?:approx|ca|ch|chap|eq|est|ext|max|min|op|para|ref|tab|tel|vols?)\.$", re.IGNORECASE)
_ASIDE = re.compile(r"\W*(?:\[[\w ]*\]\W*)*|\([^()]{1,20}\)\W*")
_NOTE = re.compile(r"(?<=[.\]]\[)[\w ]{1,30}(?=\])")
_GLUED = re.compile(r"(?:^|\s)[^\s./@\\]{2,}[.!?]\W?\n[\"“]?[A-Z][a-z]*[\s,'’]")
_ENCLOSERS = re.compile(r"""(?<![.!?])["'‘’”»)\]`]|[“«(\[]""")

Span = tuple[int, int]


def sentence_spans(text: str, base: int = 0) -> list[Span]:
    """The offsets of the sentences in a text without line breaks, counted from `base`."""
    spans: list[Span] = []
    previous, end, overlong = "", base, False
    for piece in _pieces(text):
        start, end = end, end + len(piece)
        # Nearly every piece is plainly a new sentence, and is spared the closer look.
        if not (previous.endswith(". ") and piece[:1].isupper() and previous[-4:] not in _TITLE_ENDS):
            if not piece.strip():
                continue
            carries_on = spans and _carries_on(previous, piece)
            start = spans.pop()[0] if carries_on else end - len(piece.lstrip())
        spans.append((start, end - len(piece) + len(piece.rstrip())))
        previous, overlong = piece, overlong or end - start > LONGEST
    return [part for span in spans for part in _capped(text, base, *span)] if overlong else spans


def _pieces(text: str) -> list[str]:
    """sentencex's pieces, whose lengths add up to the text's. It sees a window at a time, to stay linear."""
    pieces: list[str] = []
    position = 0
    while position < len(text):
        window = text[position : position + _WINDOW]
        if ".[" in window:  # sentencex keeps a footnote's mark with its sentence only if it is a number.
            window = _NOTE.sub(lambda note: "1" * len(note[0]), window)
        found = sentencex.segment("en", window) or [window]
        position += len(window)
        if position < len(text) and len(found[-1]) < _WINDOW // 2:
            position -= len(found.pop())
        for piece in found:
            pieces += _unquoted(piece) if len(piece) > LONGEST_QUOTATION and ". " in piece[:-2] else (piece,)
    return pieces


def _unquoted(piece: str) -> list[str]:
    """A piece cut as though it had no quotation marks or brackets."""
    bare = _ENCLOSERS.sub(" ", piece)
    # sentencex gives a space to the piece before it, but an opening mark belongs to the piece after.
    ends = [piece.rfind(" ", end - 3, end) + 1 or end for end in accumulate(map(len, sentencex.segment("en", bare)))]
    return [piece[start:end] for start, end in pairwise([0, *sorted(ends[:-1]), len(piece)])]


def _carries_on(previous: str, piece: str) -> bool:
    """Whether a piece belongs to the sentence before it."""
    before, after = previous[-60:].rstrip(), piece.strip()
    if not CLOSED.search(before) or previous.endswith(_TITLES) or _ASIDE.fullmatch(after[:60]):
        return True
    if not (previous[-1].isspace() or piece[0].isspace()):
        return not _GLUED.search(f"{before}\n{after[:40]}")
    if after[0].isdigit():
        return bool(_BEFORE_NUMBER.search(before))
    # "Panic! at the Disco" and "5 lbs. in all", but not notes typed all in lower case.
    return (
        after[0].islower()
        and after[1:2].islower()
        and not previous.islower()
        and (before[-1] != "." or len(before.rsplit(maxsplit=1)[-1]) <= 5)
    )


def _capped(text: str, base: int, start: int, stop: int) -> Iterator[Span]:
    start, stop = start - base, stop - base
    while start < stop:
        end = min(start + LONGEST, stop)
        if end < stop:
            cuts = (text.rfind(mark, start + LONGEST // 2, end) + len(mark) for mark in (". ", "; ", ", ", " "))
            end = next((cut for cut in cuts if cut > start + 1), end)
        if piece := text[start:end].strip():
            first = base + text.index(piece[0], start)
            yield first, first + len(piece)
        start = end
