"""The store in a folder: SQLite holds the text, and tantivy finds it."""

from __future__ import annotations

import heapq
import os
import sqlite3
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cache, lru_cache, partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import cast

import msgspec
import tantivy
from tantivy import Occur, Query

from qa.files.documents import Origin, Passage
from qa.store.catalog import versions_within
from qa.store.embedded_writer import EmbeddedWriter
from qa.store.entries import decode_origin, decode_passage
from qa.store.manifest import COMMIT, LOCKS, READERS_LOCK, WRITERS_LOCK, Manifest, read_manifest, read_payload, sweep
from qa.store.protocol import MissingIndexError, Stored, StoreError, check_format
from qa.store.shards import SCHEMA, ShardReader

FOLDER = "qa-store"
"""Everything is kept in this folder below the location, which may thus hold the user's own files too."""
_FAULTS = OSError, ValueError, sqlite3.Error, msgspec.DecodeError


class EmbeddedStore:
    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.name = os.fspath(location)
        self.folder = Path(os.path.realpath(Path(location).expanduser()), FOLDER)
        self.home = str(self.folder.parent.parent)
        self._opening = threading.Lock()
        self._latest: tuple[bytes, EmbeddedState] | None = None

    @contextmanager
    def snapshot(self) -> Iterator[EmbeddedState]:
        state = self._state()
        try:
            yield state
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            raise self._damaged(error) from error

    def size(self) -> int:
        total = 0
        for path in self.folder.iterdir():
            with suppress(FileNotFoundError):
                total += path.stat().st_size
        return total

    @contextmanager
    def writer(self, *, create: bool = False, wait: bool = False) -> Iterator[EmbeddedWriter]:
        from filelock import FileLock, Timeout

        if not create:
            self._commit()
        made = [folder for folder in (self.folder, *self.folder.parents) if not os.path.lexists(folder)]
        try:
            self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.folder.mkdir(0o700, exist_ok=True)
            if (names := {path.name for path in self.folder.iterdir()}) and names.isdisjoint(LOCKS):
                raise StoreError(f"{self.folder} is in the way of the index. Name another place with --index.")
            with FileLock(self.folder / WRITERS_LOCK, timeout=-1 if wait else 0, mode=0o600):
                name, manifest = self._last_manifest()
                sweep(self.folder, name, manifest)
                try:
                    with closing(EmbeddedWriter(self.folder, manifest)) as writer:
                        yield writer
                except BaseException:
                    sweep(self.folder, *self._last_manifest())
                    raise
                finally:
                    if not (self.folder / COMMIT).exists():
                        self._unmake(made)
        except Timeout:
            raise StoreError(f"Another process is updating the index at {self.name}. Try again when it ends.") from None
        except _FAULTS as error:
            reason = getattr(error, "strerror", None) or error
            raise StoreError(f"Cannot write the index at {self.name}: {reason}.") from error

    def _unmake(self, folders: list[Path]) -> None:
        """A first run that commits nothing leaves nothing."""
        with suppress(OSError):
            for lock in LOCKS:
                (self.folder / lock).unlink(missing_ok=True)
            for folder in folders:
                folder.rmdir()

    def _commit(self) -> bytes:
        try:
            return (self.folder / COMMIT).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            raise MissingIndexError(self.name) from None
        except OSError as error:
            raise StoreError(f"Cannot read the index at {self.name}: {error.strerror}.") from error

    def _manifest(self, commit: bytes) -> tuple[str, Manifest]:
        try:
            payload = read_payload(commit)
            check_format(payload.format, self.name)
            return payload.manifest, read_manifest(self.folder, payload)
        except _FAULTS as error:
            raise self._damaged(error) from error

    def _last_manifest(self) -> tuple[str, Manifest]:
        return self._manifest(self._commit()) if (self.folder / COMMIT).exists() else ("", Manifest())

    def _state(self) -> EmbeddedState:
        """The last commit, opened once for all threads. If another commit overtakes the opening, it starts again."""
        with self._opening:
            commit = self._commit()
            while not self._latest or self._latest[0] != commit:
                opened, fault = commit, None
                try:
                    state = self._open(opened)
                except StoreError as error:
                    fault = error
                if (commit := self._commit()) == opened:
                    if fault:
                        raise fault
                    self._latest = commit, state
            return self._latest[1]

    def _open(self, commit: bytes) -> EmbeddedState:
        _, manifest = self._manifest(commit)
        try:
            if all(part.checked(self.folder) for shard in manifest.shards for part in (shard.text, *shard.search)):
                return EmbeddedState(self.folder, manifest)
        except _FAULTS as error:
            raise self._damaged(error) from error
        raise StoreError(f"The index at {self.name} is damaged. Run `qa index` on it to mend it.")

    def _damaged(self, cause: Exception) -> StoreError:
        return StoreError(f"The index at {self.name} is damaged ({cause}). Delete {self.folder} and index again.")


class EmbeddedState:
    """One commit. It holds its files open, and so outlives later commits."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.catalog = manifest.catalog
        self._shards = [ShardReader(folder / shard.text.name) for shard in manifest.shards]
        self._by_segment = [
            reader for reader, shard in zip(self._shards, manifest.shards, strict=True) for _ in shard.segments
        ]
        self._searcher = _searcher(folder, manifest)
        # These hold no reference to the state, so its files are closed as soon as its last user lets go.
        self._find = lru_cache(4096)(partial(_find, self._shards))
        names = cache(self.catalog.names)
        self._filter = lru_cache(32)(lambda glob: _any_version(versions_within(names(), glob)))

    def __len__(self) -> int:
        return self._searcher.num_docs

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        return {term: self._searcher.doc_freq("text", term) for term in terms}

    def search(self, weights: Mapping[str, float], limit: int, within: str | None = None) -> list[Stored]:
        clauses = [
            (Occur.Should, Query.boost_query(Query.term_query(SCHEMA, "text", term, "freq"), weight))
            for term, weight in weights.items()
        ]
        if not clauses or limit < 1:
            return []
        query = Query.boolean_query(clauses)
        if within:
            query = Query.boolean_query([(Occur.Must, query), (Occur.Must, self._filter(within))])
        # tantivy would settle a tie by the order of indexing, so fetch past the end of any tie at the cut.
        wanted = 2 * limit
        while True:
            hits = self._searcher.search(query, wanted, count=False).hits
            places = _places([score for score, _ in hits])
            if len(hits) < wanted or places[-1] > places[limit - 1]:
                break
            wanted *= 32
        addresses = [address for _, address in hits]
        ranks, rows = (cast(list[int], self._searcher.fast_field_values(name, addresses)) for name in ("rank", "row"))
        order = zip(places, ranks, rows, (a.segment_ord for a in addresses), strict=True)
        return [self._by_segment[segment].at(row) for *_, row, segment in heapq.nsmallest(limit, order)]

    def passages(self, key: str, first: int, last: int) -> list[Passage]:
        if not (found := self._find(key)):
            return []
        shard, rows, origin = found
        return [decode_passage(origin, body) for body in shard.bodies(rows[max(first, 0) : max(last + 1, 0)])]

    def length(self, key: str) -> int:
        return len(found[1]) if (found := self._find(key)) else 0

    def origins(self) -> Iterator[tuple[str, Origin]]:
        return ((key, decode_origin(origin)) for shard in self._shards for key, origin in shard.origins())


def _places(scores: list[float]) -> list[int]:
    """The place of each of some falling scores. Those that differ only by the order of summing share one."""
    return list(accumulate((lower < higher * (1 - 2e-6) for higher, lower in pairwise(scores)), initial=0))[
        : len(scores)
    ]


def _find(shards: list[ShardReader], key: str) -> tuple[ShardReader, range, Origin] | None:
    return next(((shard, found[0], decode_origin(found[1])) for shard in shards if (found := shard.find(key))), None)


def _any_version(versions: list[str]) -> Query:
    return Query.const_score_query(Query.term_set_query(SCHEMA, "version", versions), 0)


def _searcher(folder: Path, manifest: Manifest) -> tantivy.Searcher:
    if os.access(folder / READERS_LOCK, os.W_OK):
        return tantivy.Index.open(str(folder)).searcher()
    # tantivy takes a lock even to read, so a read-only index is opened through links in a folder that can hold one.
    with tempfile.TemporaryDirectory() as view:
        for name in COMMIT, *manifest.part_names():
            Path(view, name).symlink_to(folder / name)
        return tantivy.Index.open(view).searcher()
