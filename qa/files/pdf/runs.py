"""The runs of words on a PDF page, with where they stand and how they are set."""

from __future__ import annotations

import ctypes
import math
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from qa.files.wraps import MARKER

_WORD = re.compile(r"[^\s\x02]+\x02?")  # PDFium writes a hyphen at the end of a line as \x02, and no line break.
_DIGITS = "0123456789,–"
_TAKES_MARK = re.compile(r"""(?:[.,;:!?)"”’]|[a-z]{3}|\d{4})$""")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi|bx\d", re.IGNORECASE)
_SYMBOL_BULLET = re.compile("^[\x7f-\x9f\uf000-\uf0ff]$")


class Run(NamedTuple):
    """Words on one baseline with no wide gap between them: a line of a column, or a table's cell."""

    text: str
    left: float
    right: float
    y: float
    """Of the baseline, growing down the page."""
    size: float
    bold: bool


def runs_of(page: pypdfium2.PdfPage) -> list[Run]:
    """The page's text, turned upright. What runs another way, such as a watermark, is left out."""
    words = list(_words(page.get_textpage()))
    if sum(any(map(str.isalnum, word.text)) or word.text == "." for _, word in words) < len(words) / 4:
        return []  # Its fonts do not say which letters their shapes are.
    upright = max(Counter(angle for angle, _ in words).items(), key=lambda count: count[1], default=(0, 0))[0]
    lines: list[list[Run]] = []
    for word in (word for angle, word in words if abs(angle - upright) < 5):
        if lines and _level(last := lines[-1][-1], word) and word.left > last.right - last.size:
            lines[-1].append(word)
        else:
            lines.append([word])
    return [run for line in lines for run in _split(line)]


def rows_of(runs: list[Run]) -> list[list[Run]]:
    """Runs by baseline, from the top, and from the left within each."""
    rows: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.y):
        if rows and _level(rows[-1][0], run):
            rows[-1].append(run)
        else:
            rows.append([run])
    return [sorted(row, key=lambda run: run.left) for row in rows]


def _level(one: Run, other: Run) -> bool:
    return abs(one.y - other.y) < 0.55 * max(one.size, other.size)


def _split(words: list[Run]) -> list[Run]:
    """Words that were written one after another, parted at the gaps that are wider than spaces."""
    gaps = [(after.left - before.right) / max(before.size, after.size) for before, after in pairwise(words)]
    usual = median_low(gaps or [0])
    # Justified prose has its spaces stretched, all alike.
    wordy = any(word.text.islower() for word in words) and median_low(word.text[0].isalpha() for word in words)
    justified = wordy and sum(abs(gap - usual) < 0.03 for gap in gaps) > 1

    def widest(place: int) -> float:
        if place == 1 and MARKER.match(f"{words[0].text} x"):
            return 4
        return max(0.95, justified * usual * (4.5 if words[place - 1].text[-1] in ".:!?" else 1.5))

    cuts = [place for place, gap in enumerate(gaps, 1) if gap > widest(place)]
    return [_joined(words[start:end]) for start, end in pairwise([0, *cuts, len(words)])]


def _joined(words: list[Run]) -> Run:
    """One run, less the raised numbers of footnotes, which would make "1998" read "19982". The 2 of "m2" stays."""
    typical = max(words, key=lambda word: len(word.text))
    text = words[0].text
    for before, word in pairwise(words):
        if word.left - before.right > 0.12 * before.size or abs(word.size - before.size) < 0.1 * before.size:
            text += f" {word.text}"
        elif not (word.size < before.size and not word.text.strip(_DIGITS) and _TAKES_MARK.search(text[-4:])):
            text += word.text
    return Run(text, words[0].left, words[-1].right, typical.y, typical.size, all(word.bold for word in words))


def _words(page: pypdfium2.PdfTextPage) -> Iterator[tuple[int, Run]]:
    """Each word, with the angle at which it is written. Small digits at its end are a word of their own."""
    codes = (raw.FPDFText_GetUnicode(page.raw, place) for place in range(page.count_chars()))
    text = "".join(chr(min(code, sys.maxunicode)) for code in codes)
    for word in _WORD.finditer(text):
        start, end = word.span()
        whole = _placed(page, text, start, end)
        cut = end
        while (
            cut > start + 1
            and text[cut - 1] in _DIGITS
            and _placed(page, text, cut - 1, cut)[1].size < 0.9 * whole[1].size
        ):
            cut -= 1
        yield from [_placed(page, text, start, cut), _placed(page, text, cut, end)] if cut < end else [whole]


def _placed(page: pypdfium2.PdfTextPage, text: str, start: int, end: int) -> tuple[int, Run]:
    """The angle of some characters, and where they would stand if that were upright."""
    matrix, box, font = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(page.raw, start, matrix)
    raw.FPDFText_GetCharOrigin(page.raw, start, x, y)
    raw.FPDFText_GetLooseCharBox(page.raw, end - 1, box)
    raw.FPDFText_GetFontInfo(page.raw, start, font, len(font), None)
    angle = math.atan2(matrix.b, matrix.a)
    cos, sin = math.cos(angle), math.sin(angle)
    left, baseline = x.value * cos + y.value * sin, x.value * sin - y.value * cos
    right = max(box.left * cos, box.right * cos) + max(box.bottom * sin, box.top * sin)
    size = abs(raw.FPDFText_GetFontSize(page.raw, start)) * math.hypot(matrix.c, matrix.d) or 1
    # PDFium gives an emoji as the two halves that UTF-16 has for it.
    spelled = text[start:end].encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\x02", "-")
    run = Run(_SYMBOL_BULLET.sub("•", spelled), left, right, baseline, size, bool(_BOLD.search(font.value)))
    return round(math.degrees(angle)), run
