"""Edits that undo typesetting: hyphens at line ends, ligatures, loose accents, unseen characters and runs of space."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import get_args

from coref import wordnet
from qa.files.prose import Edit

_TYPESET = re.compile(
    r"(?P<hyphen>(?<=[^\W_])[-\u2010][ \t]*+(?:\r\n?|\n)\s*+(?=[^\W_]))"
    r"|(?P<dash>(?<=\S[–—/])[ \t]*+(?:\r\n?|\n)\s*+)"
    r"|(?P<space>\s{2,}|[\u1680\u2000-\u200a\u202f\u205f\u3000])"
    r"|(?P<unseen>\xad\s*[\r\n]\s*|\x1b\[[\d;]*[A-Za-z]|[\0-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff]+)"
    r"|(?P<letter>[\ufb00-\ufb06\u2011]|[^\W\d_][\u0300-\u036f]{1,8})"
)
_INFLECTIONS = (("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""), ("ing", "e"))
# Halves that are words themselves, but seldom take a hyphen.
_PREFIXES = {"con", "dis", "here", "inter", "out", "over", "pro", "sub", "super", "there", "under", "where"}
_SUFFIXES = {
    "able",
    "ally",
    "ers",
    "ies",
    "ing",
    "land",
    "less",
    "ness",
    "one",
    "ping",
    "self",
    "ted",
    "thing",
    "ting",
    "ton",
}


class Typography:
    """Finds the edits for stretches of one text."""

    def __init__(self, text: str) -> None:
        self.text = text

    def edits(self, start: int, end: int) -> Iterator[Edit]:
        for found in _TYPESET.finditer(self.text, start, end):
            match found.lastgroup:
                case "hyphen":
                    yield Edit(found.start() + self._is_compound(*found.span()), found.end())
                case "space":
                    yield Edit(*found.span(), " ")
                case "unseen" | "dash":
                    yield Edit(*found.span())
                case _:
                    yield Edit(*found.span(), unicodedata.normalize("NFKC", found[0]).replace("\u2010", "-"))

    def _is_compound(self, start: int, end: int) -> bool:
        """Whether a hyphen at a line's end belongs to its word ("well-known") or only to the line ("manu-facture")."""
        first = re.split(r"[^\w-]", self.text[max(start - 40, 0) : start])[-1]
        second = re.split(r"[^\w-]", self.text[end : end + 40])[0]
        if not (first + second).isalpha() or (second[0].isupper() and not first.isupper()):
            return True
        if f"{first}-{second}".lower() in self._words:
            return True
        joined = first + second
        if joined.lower() in self._words or _is_word(joined) or first.lower() in _PREFIXES or second in _SUFFIXES:
            return False
        return _is_word(f"{first}-{second}") or (_is_word(first) and _is_word(second))

    @cached_property
    def _words(self) -> set[str]:
        return set(re.findall(r"[\w-]+", self.text.lower()))


def _is_word(word: str) -> bool:
    """Whether WordNet has this word of three letters or more, perhaps inflected."""
    stems = {word, *(word.removesuffix(ending) + added for ending, added in _INFLECTIONS if word.endswith(ending))}
    return any(wordnet.entry(stem, pos).senses for stem in stems if len(stem) > 2 for pos in get_args(wordnet.Pos))


def is_plain(text: str) -> bool:
    """A quick test that spares most paragraphs the search for edits."""
    if "\n" in text and any(f"{dash}\n" in text for dash in "-‐–—/"):
        return False
    text = text.replace("\n", " ").replace("\xa0", " ")
    return text.isprintable() and "  " not in text and unicodedata.is_normalized("NFKC", text)
