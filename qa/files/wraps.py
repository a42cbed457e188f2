"""Whether a line break is a hard wrap, or parts two paragraphs, items or notes."""

from __future__ import annotations

import re
from collections.abc import Sequence

from qa.files.sentences import CLOSED

WIDEST = 200
"""No one wraps lines longer than this."""
USUAL = 60
"""Lines this long are taken for wrapped on less evidence."""

MARKER = re.compile(r"(?:[-*+•◦▪‣●·–]|\(?(?:\d{1,2}|[a-z])[.)])\s+(?=\S)")
LABEL = re.compile(r"[A-Z][\w' ]{0,24}:\s")
STOP = re.compile(r"""[.!?]["'”’)\]]*(?:\s|$)""")

_LINKING_WORD = re.compile(
    "a|an|the|of|to|in|on|at|by|for|from|with|and|or|but|nor|as|than|that|which|who|whose|its|their|his|her|our"
    "|is|are|was|were|be|been|has|have|had|into|between|under|about"
)
_OPENING_WORD = re.compile("The|A|An|He|She|It|They|We|This|These|There|His|Her|Its|Their|Our|In|On|At|After|When|If")
_DANGLING = re.compile(rf"(?:[,&\xad]|\w[-–—/]|(?:^|\s)(?:{_LINKING_WORD.pattern}))$")


def wraps_of(lines: Sequence[str]) -> list[bool]:
    """For each line of a paragraph, stripped and not empty, whether it carries on from the one before."""
    paragraph = _Paragraph(lines)
    wraps = [False] * len(lines)
    closes = False
    for place in range(len(lines) - 1, 0, -1):
        closes = closes or bool(STOP.search(lines[place]))
        wraps[place] = paragraph.wraps(place, closes=closes)
        closes = closes and wraps[place]
    return wraps


def is_title_case(line: str) -> bool:
    return all(not word[0].islower() or (len(word) < 4 and _LINKING_WORD.fullmatch(word)) for word in line.split())


def _turns_midway(line: str) -> bool:
    """Whether a sentence ends within the line, and another starts that the line does not finish."""
    return bool(STOP.search(line)) and not CLOSED.search(line[-40:])


class _Paragraph:
    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        self.width = max((len(line) for line in lines if len(line) <= WIDEST), default=0)
        self.listed = sum(bool(MARKER.match(line)) for line in lines) > 1
        self.flowing = any(line[0].islower() for line in lines[1:])

    def wraps(self, place: int, *, closes: bool) -> bool:
        """Whether a line carries on from the last. `closes` is whether wrapped lines lead from it to a full stop."""
        last, line = self.lines[place - 1], self.lines[place]
        word, closed, dangles = line.split(maxsplit=1)[0], CLOSED.search(last[-40:]), _DANGLING.search(last[-12:])
        full = len(last) + len(word) >= 0.7 * self.width
        if MARKER.match(line):  # A lone "9." may be the end of "Interstate 9."
            lone = word[0].isalnum() and not (self.listed or closed or last[-1] == ":")
            return lone and bool(dangles or (full and self.width >= USUAL))
        if dangles:
            return True
        if len(last) > WIDEST:
            return word[0].islower() and not closed
        if closed:  # Perhaps by an abbreviation, which is for the sentence splitter to say.
            return full or not MARKER.match(last)
        if word[0].islower():
            return closes or (full and self.width >= USUAL)
        if (
            closes
            and word[0].isupper()
            and last.rsplit(maxsplit=1)[-1].istitle()
            and (_turns_midway(last) or _turns_midway(line))
        ):
            return not (_OPENING_WORD.fullmatch(word) or LABEL.match(line) or is_title_case(last))
        if not (full and closes):
            return False
        if self.flowing:
            return not (LABEL.match(last) and LABEL.match(line))
        # Every line starts with a capital: these are notes, unless a few lines break in the middle of a name.
        opens = _OPENING_WORD.fullmatch(word) or LABEL.match(line) or is_title_case(last)
        in_name = last.rsplit(maxsplit=1)[-1][0].isupper()
        return not opens and len(self.lines) <= 3 and (in_name or self.width >= USUAL)
