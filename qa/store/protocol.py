"""What answering a question needs of a store."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from qa.files.documents import Passage


class Stored(NamedTuple):
    """A passage, with the key that tells its document from all others in this store, as ids can repeat."""

    key: str
    passage: Passage


class Snapshot(Protocol):
    """One whole state of a store. Nothing that it returns depends on the edits that led to that state."""

    def __len__(self) -> int:
        """How many passages there are."""
        ...

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """For each term, how many passages are found by it."""
        ...

    def search(self, weights: Mapping[str, float], limit: int, within: str | None = None) -> list[Stored]:
        """The best passages by BM25 for any of the terms, each term's score multiplied by its weight.

        A passage is found by its sentences, its title and heading, and the two sentences before it. `within` is a glob
        on the file's path below the folder that was indexed.
        """
        ...

    def passages(self, key: str, first: int, last: int) -> list[Passage]:
        """Those of a document's passages numbered `first` to `last`, both included, that exist."""
        ...


class Searchable(Protocol):
    def snapshot(self) -> AbstractContextManager[Snapshot]:
        """The latest whole state. Any thread may take one."""
        ...
