"""Changing the embedded store: new documents fill new shards, and a shard that loses any is written again."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

from qa.store.catalog import File
from qa.store.manifest import Manifest, publish, sweep
from qa.store.protocol import Entry
from qa.store.shards import Shard, ShardBuilder, ShardReader

SHARD_BYTES = 16 << 20
"""An edit costs at most the writing of one shard, and a search costs a little for each."""
SMALL_BYTES = 1 << 20
LOST = File("", "", "", problem="it was in a damaged part of the index, so index its source again")


class EmbeddedWriter:
    """To be used under the writers' lock."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.catalog = manifest.catalog.copy()
        self._folder = folder
        self._published = manifest
        self._builder: ShardBuilder | None = None
        self._finisher = ThreadPoolExecutor(1)
        self._finishing: Future[Shard] | None = None
        self._dropped: set[str] = set()
        self._stale: set[str] = set()
        """The names of shards that must be written again, though all their versions live."""
        self._shards = [checked for shard in manifest.shards if (checked := self._checked(shard))]

    def claim(self, paths: Collection[str]) -> None:
        """The lock has claimed everything."""

    def new_version(self) -> str:
        return uuid4().hex[:12]

    def put(self, version: str, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self._builder = self._builder or ShardBuilder(self._folder)
            self._builder.add(version, entry)
            if self._builder.size >= SHARD_BYTES:
                self._finish_shard()

    def drop(self, version: str, key: str) -> None:
        self._dropped.add(key)
        for shard in self._shards:
            if version in shard.versions and ShardReader(self._folder / shard.text.name, {}).length(key):
                self._stale.add(shard.text.name)

    def commit(self) -> None:
        live = self.catalog.paths()
        # Small shards join the newest, as digits carry in a counter. That keeps them few, and the next edit cheap.
        for shard in sorted(self._shards, key=lambda shard: shard.text.size):
            if self._builder and shard.text.size <= max(SMALL_BYTES, min(self._builder.size, SHARD_BYTES // 2)):
                self._rewrite(shard, live)
        self._settle()
        for shard in [s for s in self._shards if not s.versions <= live.keys() or s.text.name in self._stale]:
            self._rewrite(shard, live)
        self._settle()
        self._dropped, self._stale = set(), set()
        manifest = Manifest(self.catalog.copy(), self._shards.copy())
        if manifest != self._published:
            sweep(self._folder, publish(self._folder, manifest), manifest)
            self._published = manifest

    def close(self) -> None:
        """Stop all writing, so that what was not committed can be swept away."""
        self._finisher.shutdown()
        if self._builder:
            with suppress(ValueError):  # The fault that is already on its way up.
                self._builder.abandon()

    def _checked(self, shard: Shard) -> Shard | None:
        """Damaged segments are made again from the shard's text, and damaged text from the user's files."""
        if not (text := shard.text.checked(self._folder)):
            self.catalog.files |= {path: LOST for path, f in self.catalog.files.items() if f.version in shard.versions}
            return None
        search = tuple(checked for part in shard.search if (checked := part.checked(self._folder)))
        if len(search) < len(shard.search):
            self._stale.add(text.name)
        return replace(shard, text=text, search=search)

    def _rewrite(self, shard: Shard, live: dict[str, str]) -> None:
        self._shards.remove(shard)
        for version, entry in ShardReader(self._folder / shard.text.name, live).entries():
            if entry.key not in self._dropped:
                self.put(version, [entry])

    def _finish_shard(self) -> None:
        """Let the open shard finish in the background, once the one before it has."""
        if self._finishing:
            self._shards.append(self._finishing.result())
        self._finishing = self._finisher.submit(self._builder.finish) if self._builder else None
        self._builder = None

    def _settle(self) -> None:
        while self._builder or self._finishing:
            self._finish_shard()
