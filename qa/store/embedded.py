"""The store in a folder: SQLite holds the text, and tantivy finds it."""

from __future__ import annotations

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec

from qa.store.embedded_state import EmbeddedState
from qa.store.embedded_writer import EmbeddedWriter
from qa.store.manifest import COMMIT, LOCKS, WRITERS_LOCK, Manifest, read_manifest, read_payload, sweep
from qa.store.protocol import MissingIndexError, StoreError, check_format
from qa.store.scanning import absolute, shown

FOLDER = "qa-store"
"""Everything is kept in this folder below the location, which may thus hold the user's own files too."""
_FAULTS = OSError, ValueError, sqlite3.Error, msgspec.DecodeError


class EmbeddedStore:
    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.name = os.fspath(location)
        self.folder = Path(absolute(location), FOLDER)
        self.home = shown(str(self.folder.parent.parent))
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
            raise self._cannot("write", error) from error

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
            raise self._cannot("read", error) from error

    def _manifest(self, commit: bytes) -> tuple[str, Manifest]:
        try:
            payload = read_payload(commit)
            check_format(payload.format, self.name)
            return payload.manifest, read_manifest(self.folder, payload)
        except (FileNotFoundError, ValueError, msgspec.DecodeError) as error:
            raise self._damaged(error) from error
        except OSError as error:
            raise self._cannot("read", error) from error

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
            raise self._cannot("read", error) from error
        raise StoreError(f"The index at {self.name} is damaged. Run `qa index` on it to mend it.")

    def _cannot(self, verb: str, cause: Exception) -> StoreError:
        return StoreError(f"Cannot {verb} the index at {self.name}: {getattr(cause, 'strerror', None) or cause}.")

    def _damaged(self, cause: Exception) -> StoreError:
        return StoreError(f"The index at {self.name} is damaged ({cause}). Delete {self.folder} and index again.")
