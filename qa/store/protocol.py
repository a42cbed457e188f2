"""What answering a question needs of a store, and what keeping it up to date needs."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from coref.errors import AnaphoraError
from qa.files.documents import Origin, Passage
from qa.store.catalog import FORMAT, Catalog


class StoreError(AnaphoraError):
    """The index is missing, damaged, busy or out of reach."""


class MissingIndexError(StoreError):
    def __init__(self, name: str) -> None:
        super().__init__(f"There is no index at {name}. Make one with `qa index PATH`, or name another with --index.")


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


class State(Snapshot, Protocol):
    """A snapshot that can also be browsed."""

    catalog: Catalog

    def origins(self) -> Iterator[tuple[str, Origin]]:
        """Every document's key and origin, in no particular order."""
        ...

    def length(self, key: str) -> int:
        """How many passages a document has, or 0 if there is none with this key."""
        ...


class Entry(NamedTuple):
    """A document, ready to be stored. `qa.store.entries` makes and reads them."""

    key: str
    rank: int
    """Orders passages of equal score. It depends on the document alone, and not on when it was added."""
    origin: bytes
    bodies: list[bytes]
    """Its passages."""
    texts: list[str]
    """What each passage is found by."""


class Writer(Protocol):
    """One indexer's turn. Readers see nothing of it until `commit`, and what is not committed is thrown away."""

    catalog: Catalog
    """The writer's own copy, for the caller to edit."""

    def claim(self, paths: Collection[str]) -> None:
        """Say, before any change, which files and folders are to be changed."""
        ...

    def new_version(self) -> str:
        """A name for one reading of one file, good until the next commit."""
        ...

    def put(self, version: str, entries: Iterable[Entry]) -> None: ...

    def drop(self, version: str, key: str) -> None:
        """Take one document out of a committed version."""
        ...

    def commit(self) -> None:
        """Publish the catalog and the versions that it names, all at once, and erase every other version."""
        ...


class Store(Searchable, Protocol):
    name: str
    """Where it is, fit to print."""
    home: str
    """The folder in which it lies, or the empty string if it is not on this machine."""

    def snapshot(self) -> AbstractContextManager[State]: ...

    def writer(self, *, create: bool = False, wait: bool = False) -> AbstractContextManager[Writer]:
        """`create` allows an index that is not there yet; it comes to be at the first commit."""
        ...

    def size(self) -> int:
        """Bytes on disk."""
        ...


def check_format(found: int, name: str) -> None:
    if found > FORMAT:
        raise StoreError(f"The index at {name} was made by a later version of anaphora-qa. Upgrade to use it.")
    if found < FORMAT:
        raise StoreError(
            f"The index at {name} was made by an earlier version of anaphora-qa. Delete it and index again."
        )
