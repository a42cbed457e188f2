"""A shard is some documents in one SQLite file, and the tantivy segments that find them. It never changes.

Editing means writing another shard and deleting this one. So no segment holds a deleted entry that could sway a
score, and no free page, journal or term dictionary keeps the text of a removed document.
"""

from __future__ import annotations

import json
import os
import shutil
import sqlite3
import threading
import weakref
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import tantivy

from qa.files.documents import Origin, Passage
from qa.store.entries import decode_origin, decode_passage, search_texts
from qa.store.protocol import Entry, Stored
from qa.store.terms import ANALYZER

SCHEMA = (
    tantivy.SchemaBuilder()
    .add_text_field("text", tokenizer_name="terms", index_option="freq")
    .add_text_field("version", tokenizer_name="raw", index_option="basic")
    .add_unsigned_field("rank", fast=True)
    .add_unsigned_field("row", fast=True)
    .build()
)
TABLES = """
PRAGMA page_size = 16384;
PRAGMA journal_mode = OFF;
BEGIN;
CREATE TABLE documents (first_row INTEGER PRIMARY KEY, length INT, key TEXT, version TEXT, rank INT, origin BLOB);
CREATE INDEX keys ON documents (key);
CREATE TABLE passages (row INTEGER PRIMARY KEY, body BLOB);
"""
THREADS = min(max((os.cpu_count() or 1) // 2, 1), 4)
"""Tokenising is about half of the work of indexing, and reading the files is the rest."""


@dataclass(frozen=True, slots=True)
class Part:
    """One of a shard's files, as it was written."""

    name: str
    size: int
    modified: int
    checksum: int

    @classmethod
    def of(cls, path: Path) -> Part:
        checksum = 0
        with path.open("rb") as file:
            for block in iter(partial(file.read, 1 << 20), b""):
                checksum = zlib.crc32(block, checksum)
        status = path.stat()
        return cls(path.name, status.st_size, status.st_mtime_ns, checksum)

    def checked(self, folder: Path) -> Part | None:
        """The part as it is now, or None if it is lost or damaged. It is read only if it was touched, as by copying."""
        path = folder / self.name
        try:
            status = path.stat()
            now = self if (status.st_size, status.st_mtime_ns) == (self.size, self.modified) else Part.of(path)
        except FileNotFoundError:
            return None
        return now if replace(now, modified=self.modified) == self else None


@dataclass(frozen=True, slots=True)
class Shard:
    text: Part
    search: tuple[Part, ...]
    segments: tuple[dict[str, Any], ...]
    """As tantivy lists them in `meta.json`."""
    versions: frozenset[str]


class _Document(NamedTuple):
    """A row of `documents`."""

    first_row: int
    length: int
    key: str
    version: str
    rank: int
    origin: bytes

    @property
    def rows(self) -> range:
        return range(self.first_row, self.first_row + self.length)


class ShardBuilder:
    """Writes a shard in a folder of its own, below the index's."""

    def __init__(self, folder: Path) -> None:
        self.size = 0
        self._rows = 0
        self._versions: set[str] = set()
        self._work = folder / f"{uuid4().hex}.partial"
        self._work.mkdir()
        self._text = self._work / f"{self._work.stem}.sqlite"
        self._database = sqlite3.connect(self._text, check_same_thread=False)
        self._database.executescript(TABLES)
        index = tantivy.Index(SCHEMA, str(self._work))
        index.register_tokenizer("terms", ANALYZER)
        self._search = index.writer(heap_size=THREADS * 100_000_000, num_threads=THREADS)

    def add(self, version: str, entry: Entry) -> None:
        first = self._rows
        document = _Document(first, len(entry.bodies), entry.key, version, entry.rank, entry.origin)
        self._database.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?)", document)
        self._database.executemany("INSERT INTO passages VALUES (?, ?)", enumerate(entry.bodies, first))
        for row, text in enumerate(entry.texts, first):
            found = tantivy.Document()
            found.add_text("text", text)
            found.add_text("version", version)
            found.add_unsigned("rank", entry.rank)
            found.add_unsigned("row", row)
            self._search.add_document(found)
        self._rows += len(entry.bodies)
        self._versions.add(version)
        self.size += len(entry.origin) + sum(map(len, entry.bodies))

    def finish(self) -> Shard:
        """Put the files on the disk, and move them up into the index's folder."""
        self._database.commit()
        self._database.close()
        self._search.commit()
        self._search.wait_merging_threads()
        segments = tuple(json.loads((self._work / "meta.json").read_bytes())["segments"])
        search = [
            path for segment in segments for path in self._work.glob(f"{segment['segment_id'].replace('-', '')}.*")
        ]
        parts = []
        for path in self._text, *search:
            path.chmod(0o600)
            parts.append(Part.of(path.rename(self._work.parent / path.name)))
        shutil.rmtree(self._work)
        return Shard(parts[0], tuple(parts[1:]), segments, frozenset(self._versions))

    def abandon(self) -> None:
        self._database.close()
        self._search.wait_merging_threads()


class ShardReader:
    """A shard's documents, for any thread. It stays readable after its file has been deleted."""

    def __init__(self, file: Path, paths: Mapping[str, str]) -> None:
        """`paths` is `Catalog.paths`."""
        self._database = sqlite3.connect(f"{file.as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._database.execute("PRAGMA trusted_schema = OFF")
        self._paths = paths
        self._lock = threading.Lock()

    def at(self, row: int) -> Stored:
        [document] = self._documents("WHERE first_row <= ? ORDER BY first_row DESC LIMIT 1", row)
        [body] = self._bodies(range(row, row + 1))
        return Stored(document.key, decode_passage(self._origin(document), body))

    def length(self, key: str) -> int:
        """How many passages a document has, or 0 if it is not in this shard."""
        return sum(document.length for document in self._documents("WHERE key = ?", key))

    def passages(self, key: str, first: int, last: int) -> list[Passage]:
        [document] = self._documents("WHERE key = ?", key)
        origin, rows = self._origin(document), document.rows[max(first, 0) : max(last + 1, 0)]
        return [decode_passage(origin, body) for body in self._bodies(rows)]

    def origins(self) -> Iterator[tuple[str, Origin]]:
        return ((document.key, self._origin(document)) for document in self._documents())

    def entries(self) -> Iterator[tuple[str, Entry]]:
        """The documents whose versions are still in the catalog, each with its version, ready for another shard."""
        for document in self._documents():
            if document.version in self._paths:
                bodies = self._bodies(document.rows)
                texts = search_texts(map(partial(decode_passage, self._origin(document)), bodies))
                yield document.version, Entry(document.key, document.rank, document.origin, bodies, list(texts))

    def _origin(self, document: _Document) -> Origin:
        return decode_origin(self._paths[document.version], document.origin)

    def _documents(self, clauses: str = "", *values: object) -> list[_Document]:
        with self._lock:
            return list(map(_Document._make, self._database.execute(f"SELECT * FROM documents {clauses}", values)))

    def _bodies(self, rows: range) -> list[bytes]:
        query = "SELECT body FROM passages WHERE row >= ? AND row < ? ORDER BY row"
        with self._lock:
            return [body for (body,) in self._database.execute(query, (rows.start, rows.stop))]
