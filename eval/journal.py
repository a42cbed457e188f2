"""Finished work, kept in the user's cache until the whole run ends, so that an interrupted run resumes."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from typing import TypeVar

import msgspec

from coref.cache import cache_folder
from coref.errors import AnaphoraError

T = TypeVar("T")

KEPT_SECONDS = 7 * 24 * 3600


class Journal:
    def __init__(self, database: sqlite3.Connection, fresh: bool) -> None:
        self._database, self._fresh = database, fresh
        self.keys: set[bytes] = set()
        self.resumed = 0
        """How many pieces of work an earlier run had done."""

    def once(self, inputs: object, kind: type[T], work: Callable[[], T]) -> T:
        """The result of `work`, which must depend on nothing but what the `repr` of `inputs` shows."""
        key = sha256(ascii(inputs).encode()).digest()
        self.keys.add(key)
        if not self._fresh and (row := self._execute("SELECT value FROM done WHERE key = ?", key).fetchone()):
            self.resumed += 1
            return msgspec.msgpack.decode(row[0], type=kind)
        value = work()
        self._execute("REPLACE INTO done VALUES (?, ?, ?)", key, msgspec.msgpack.encode(value), time.time())
        return value

    def _execute(self, statement: str, *values: object) -> sqlite3.Cursor:
        with _reported():
            return self._database.execute(statement, values)


@contextmanager
def open_journal(fresh: bool = False) -> Iterator[Journal]:
    """A journal that forgets its work once the block ends without a fault. `fresh` takes nothing from earlier runs."""
    with _reported():
        (folder := cache_folder() / "runs").mkdir(0o700, parents=True, exist_ok=True)
        database = sqlite3.connect(folder / "journal.sqlite", timeout=60, isolation_level=None)
    with closing(database):
        with _reported():
            # It quotes the user's documents, so what is deleted is overwritten.
            database.executescript(
                "PRAGMA auto_vacuum = FULL; PRAGMA secure_delete = ON;"
                "CREATE TABLE IF NOT EXISTS done (key BLOB PRIMARY KEY, value BLOB, made REAL);"
            )
            database.execute("DELETE FROM done WHERE made < ?", [time.time() - KEPT_SECONDS])
        yield (journal := Journal(database, fresh))
        with _reported(), database:
            database.execute("BEGIN IMMEDIATE")
            database.executemany("DELETE FROM done WHERE key = ?", zip(journal.keys))


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        advice = "Delete that folder, or set QA_CACHE to one that has room."
        raise AnaphoraError(
            f"Cannot keep the run's progress in {cache_folder() / 'runs'}: {error}. {advice}"
        ) from error
