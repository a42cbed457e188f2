"""The runs of words on a PDF page, with where they stand and how they are set."""

from __future__ import annotations

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from qa.files.plain import MARKER

_WORD = re.compile(r"[^\s\x02]+\x02?")  # PDFium writes a hyphen at the end of a line as \x02, and no line break.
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
    upright = max(Counter(angle for angle, _ in words).items(), key=lambda count: count[1], default=(0, 0))[0]
    runs: list[list[Run]] = []
    for word in (word for angle, word in words if abs(angle - upright) < 5):
        if runs and _follows(runs[-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return [_joined(words) for words in runs]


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
    return abs(one.y - other.y) < 0.5 * max(one.size, other.size)


def _follows(words: list[Run], word: Run) -> bool:
    last = words[-1]
    widest = 4 if len(words) == 1 and MARKER.match(f"{last.text} x") else 0.95
    return _level(last, word) and -last.size < word.left - last.right < widest * max(last.size, word.size)


def _joined(words: list[Run]) -> Run:
    typical = max(words, key=lambda word: len(word.text))
    text = " ".join(word.text for word in words)
    return Run(text, words[0].left, words[-1].right, typical.y, typical.size, all(word.bold for word in words))


def _words(page: pypdfium2.PdfTextPage) -> Iterator[tuple[int, Run]]:
    """Each word with the angle at which it is written, and placed as though that were upright."""
    handle = page.raw
    text = "".join(chr(min(raw.FPDFText_GetUnicode(handle, place), 0x10FFFF)) for place in range(page.count_chars()))
    matrix, box, font = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.create_string_buffer(128)
    x, y = ctypes.c_double(), ctypes.c_double()
    for word in _WORD.finditer(text):
        first, last = word.start(), word.end() - 1
        raw.FPDFText_GetMatrix(handle, first, matrix)
        raw.FPDFText_GetCharOrigin(handle, first, x, y)
        raw.FPDFText_GetLooseCharBox(handle, last, box)
        raw.FPDFText_GetFontInfo(handle, first, font, len(font), None)
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        left, baseline = x.value * cos + y.value * sin, x.value * sin - y.value * cos
        right = max(box.left * cos, box.right * cos) + max(box.bottom * sin, box.top * sin)
        size = abs(raw.FPDFText_GetFontSize(handle, first)) * math.hypot(matrix.c, matrix.d)
        spelled = word[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\x02", "-")
        run = Run(_SYMBOL_BULLET.sub("•", spelled), left, right, baseline, size or 1, bool(_BOLD.search(font.value)))
        yield round(math.degrees(angle)), run
