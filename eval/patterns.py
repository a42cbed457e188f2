"""NIST's answer patterns: Perl regular expressions, matched anywhere in a response and in any letter case."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import prod

import regex

from coref.errors import AnaphoraError

MAX_CHARACTERS = 2000
MAX_COPIES = 20_000
MAX_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class Pattern:
    """A pattern that cannot hang: it is refused if it is too large to compile, and stopped if it runs too long."""

    source: str
    place: str = field(default="", repr=False, compare=False)
    """Its file and line."""

    def __post_init__(self) -> None:
        if len(self.source) > MAX_CHARACTERS:
            raise self._fault(f"is longer than {MAX_CHARACTERS} characters")
        # Compiling copies a body once for each repeat that it must make, and no timeout covers that.
        repeats = regex.findall(r"\{(\d+)|\)\s*\+", self.source)
        if prod(int(least or 1) + 1 for least in repeats) > MAX_COPIES:
            raise self._fault("has repeats that are too many or too large")
        if self.is_in(""):
            raise self._fault("matches an empty answer")

    def is_in(self, text: str) -> bool:
        try:
            return regex.search(self.source, text, regex.IGNORECASE, timeout=MAX_SECONDS) is not None
        except regex.error as error:
            raise self._fault(f"is not a regular expression ({error})") from error
        except (TimeoutError, MemoryError, RecursionError) as error:
            raise self._fault(f"takes over {MAX_SECONDS:g} s or nests too deeply; simplify its repeats") from error

    def _fault(self, problem: str) -> AnaphoraError:
        return AnaphoraError(f"{self.place}: the pattern `{self.source[:60]}` {problem}.")
