"""Why a file, or part of one, is not read, and the limits past which it is refused."""

from __future__ import annotations

from coref.errors import AnaphoraError

MB = 1_000_000
MAX_TEXT = 200 * MB
"""Unpacked, for a text that is read whole: a file, one record of a stream, or the XML of a Word document."""
MAX_PACKAGE = 1000 * MB
"""For a PDF or Word file, which is mostly pictures when it is large."""
MAX_RATIO = 500
"""How many times its packed size a gzipped file may unpack to, once it is past `MAX_TEXT`."""
MAX_NESTING = 1000
"""For HTML and Markdown. The parsers of JSON and Word stop by themselves."""


class UnreadableFile(AnaphoraError):
    """A file that cannot be read. `reason` does not name the file, so that a list can show the two apart."""

    def __init__(self, path: object, reason: str) -> None:
        super().__init__(str(path), reason)
        self.path, self.reason = str(path), reason

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}"


class PartlyRead(UnreadableFile):
    """Raised after the last document of a file of which parts were passed over. Those that came before are sound."""


def too_large(path: object, limit: float, what: str = "it") -> UnreadableFile:
    return UnreadableFile(path, f"{what} is larger than the limit of {limit / MB:,.0f} MB")


def too_deep(path: object) -> UnreadableFile:
    return UnreadableFile(path, f"it is nested deeper than the limit of {MAX_NESTING:,} levels")
