"""An index of documents, and the questions asked of it."""

from __future__ import annotations

import os
import shutil
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from coref.cache import cache_folder
from coref.errors import AnaphoraError, choose
from coref.resolvers import RESOLVERS
from qa.files.documents import Fields, Passage
from qa.store.catalog import Options
from qa.store.embedded import EmbeddedStore
from qa.store.protocol import State, Store, Stored, StoreError
from qa.store.removing import NotIndexedError, remove
from qa.store.scanning import absolute
from qa.store.summary import Info
from qa.store.sync import Progress, Report, checked_source, nothing_to_index, sync

if TYPE_CHECKING:
    from qa.answering.results import Result

PathLike = str | os.PathLike[str]


class Index:
    """An index in a folder, or on OpenSearch if the location is a URL.

    Making one touches nothing. Any thread may use it, and it sees the updates of other processes.
    """

    def __init__(self, location: PathLike = ".qa-index") -> None:
        self._store = _store_at(os.fspath(location))

    @classmethod
    def of_docs(cls, path: PathLike, *, progress: Progress | None = None) -> Index:
        """An index of this path alone, kept in the user's cache, and brought up to date now."""
        source = checked_source(path)
        index = cls(docs_cache(source))
        with index._store.writer(create=True, wait=True) as writer:
            report = sync(writer, "", [] if source in writer.catalog.sources else [source], Options(), progress)
            if not writer.catalog.versions():
                raise nothing_to_index([source], report)
        return index

    def add(
        self,
        *paths: PathLike,
        exclude: Iterable[str] = (),
        fields: Fields | None = None,
        resolver: str | None = None,
        progress: Progress | None = None,
    ) -> Report:
        """Index files and folders, or update them if they are in already. With no paths, update every source.

        The options are remembered for these paths. `resolver` resolves the anaphors of whole documents now, for
        questions asked with `resolver="indexed"`; the empty string turns that off again.
        """
        sources = list(dict.fromkeys(map(checked_source, paths)))
        if resolver:
            choose(RESOLVERS, resolver, "resolver")
        options = Options((exclude,) if isinstance(exclude, str) else tuple(exclude), fields, resolver)
        with self._store.writer(create=bool(sources)) as writer:
            return sync(writer, self._store.home, sources, options, progress)

    def update(self, *, progress: Progress | None = None) -> Report:
        """Take in whatever was added, changed, moved or deleted in any source."""
        return self.add(progress=progress)

    def remove(self, *targets: PathLike) -> int:
        """Drop sources, folders, files or records by id, for good. Gives the number of documents that went."""
        with self._store.writer() as writer, self.snapshot() as state:
            return remove(writer, state, [os.fspath(target) for target in targets])

    def ask(
        self,
        question: str,
        *,
        within: str | None = None,
        explain: bool = False,
        preset: str = "default",
        **settings: str | float | None,
    ) -> Result:
        """The answers to a question. `within` is a glob on files' paths, and the settings are those of `Settings`."""
        from qa.answering.pipeline import Inquiry
        from qa.answering.settings import Settings

        with self.snapshot() as snapshot:
            return Inquiry(snapshot, question, within).answer(Settings.of(preset, **settings), explain)

    def snapshot(self) -> AbstractContextManager[State]:
        """The latest whole state, which later updates leave as it is."""
        return self._store.snapshot()

    def info(self) -> Info:
        with self.snapshot() as state:
            return Info.of(state.catalog, self._store.name, self._store.size())

    def folders(self) -> list[str]:
        """The folders below the sources that hold documents. Each is a value for `within`."""
        with self.snapshot() as state:
            names = state.catalog.names().values()
        return sorted({str(folder) for name in names for folder in PurePosixPath(name).parents[:-1]})

    def document(self, key: str, start: int = 0, end: int | None = None) -> list[Passage]:
        """The passages that cover these offsets of the document that a citation's `key` names. They tile its text."""
        with self.snapshot() as state:
            if not (numbers := range(state.length(key))):
                raise NotIndexedError(f"The index has no document with the key {key!r}. It may have been removed.")

            def number_at(offset: int) -> int:
                return bisect_right(numbers, offset, key=lambda n: state.passages(key, n, n)[0].start) - 1

            first = number_at(start) if start > 0 else 0
            return state.passages(key, first, numbers[-1] if end is None else number_at(end - 1))

    def passages(self) -> Iterator[Stored]:
        """Every passage, in the order of files and of their documents."""
        with self.snapshot() as state:
            for key, _ in sorted(state.origins(), key=lambda pair: (pair[1].path, pair[1].row or 0, pair[0])):
                yield from (Stored(key, passage) for passage in state.passages(key, 0, state.length(key)))


def docs_cache(path: PathLike) -> Path:
    """Where `Index.of_docs` keeps its index of a path."""
    return cache_folder() / "docs" / sha256(os.fsencode(absolute(path))).hexdigest()[:16]


def drop_docs_cache(path: PathLike) -> None:
    """Delete the index that `Index.of_docs` keeps of a path."""
    try:
        shutil.rmtree(docs_cache(path))
    except OSError as error:
        raise StoreError(f"Cannot delete {error.filename}: {error.strerror}.") from error


def _store_at(location: str) -> Store:
    if not location:
        raise AnaphoraError("The index's location is empty. Give a folder or an OpenSearch URL.")
    if "://" not in location:
        return EmbeddedStore(location)
    try:
        from qa.store.opensearch.store import OpenSearchStore
    except ModuleNotFoundError as error:
        raise AnaphoraError("An index at a URL needs OpenSearch's client: install anaphora-qa[opensearch].") from error
    return OpenSearchStore(location)
