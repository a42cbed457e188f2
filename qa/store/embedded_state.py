"""Reading one commit of the embedded store."""

from __future__ import annotations

import heapq
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import cast

import tantivy
from tantivy import DocAddress, FieldType, Occur, Query

from qa.files.documents import Origin, Passage
from qa.store.catalog import versions_within
from qa.store.entries import RANK_BITS
from qa.store.manifest import COMMIT, READERS_LOCK, Manifest
from qa.store.protocol import Stored
from qa.store.shards import SCHEMA, ShardReader

Hit = tuple[float, DocAddress]

NOISE = 2e-6
"""Scores that are closer than this, relatively, differ only by the order in which their terms were summed."""


class EmbeddedState:
    """It holds its files open, and so outlives later commits."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.catalog = manifest.catalog
        paths, names = self.catalog.paths(), cache(self.catalog.names)
        self._shards = shards = [ShardReader(folder / shard.text.name, paths) for shard in manifest.shards]
        self._by_segment = [
            reader for reader, shard in zip(shards, manifest.shards, strict=True) for _ in shard.segments
        ]
        self._searcher = _searcher(folder, manifest)
        # These hold no reference to the state, so its files are closed as soon as its last user lets go.
        self._shard_of = lru_cache(4096)(lambda key: next((shard for shard in shards if shard.length(key)), None))
        self._filter = lru_cache(32)(
            lambda glob: Query.term_set_query(SCHEMA, "version", versions_within(names(), glob))
        )

    def __len__(self) -> int:
        return self._searcher.num_docs

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        return {term: self._searcher.doc_freq("text", term) for term in terms}

    def search(self, weights: Mapping[str, float], limit: int, within: str | None = None) -> list[Stored]:
        if not weights or limit < 1:
            return []
        clauses = (Query.boost_query(Query.term_query(SCHEMA, "text", term, "freq"), weights[term]) for term in weights)
        query = Query.boolean_query([(Occur.Should, clause) for clause in clauses])
        hits = self._contenders(_filtered(query, self._filter(within)) if within else query, limit)
        addresses = [address for _, address in hits]
        ranks, rows = (cast(list[int], self._searcher.fast_field_values(name, addresses)) for name in ("rank", "row"))
        order = zip(_levels(hits), ranks, rows, (address.segment_ord for address in addresses), strict=True)
        return [self._by_segment[segment].at(row) for *_, row, segment in heapq.nsmallest(limit, order)]

    def passages(self, key: str, first: int, last: int) -> list[Passage]:
        return shard.passages(key, first, last) if (shard := self._shard_of(key)) else []

    def length(self, key: str) -> int:
        return shard.length(key) if (shard := self._shard_of(key)) else 0

    def origins(self) -> Iterator[tuple[str, Origin]]:
        return chain.from_iterable(shard.origins() for shard in self._shards)

    def _contenders(self, query: Query, limit: int) -> list[Hit]:
        """Hits among which are the best by score and then by rank. tantivy would cut a tie by the order of indexing."""
        hits = self._searcher.search(query, 2 * limit, count=False).hits
        if len(hits) < 2 * limit or hits[-1][0] < (floor := hits[limit - 1][0] * (1 - NOISE)):
            return hits
        # A tie can be as long as a table, so look first among the lowest ranks, which win it.
        ceiling = floor * (1 + 2 * NOISE)
        better = [hit for hit in hits if hit[0] > ceiling]
        for bits in RANK_BITS - 10, RANK_BITS - 5, RANK_BITS:
            lowest = _filtered(query, Query.range_query(SCHEMA, "rank", FieldType.Unsigned, 0, 1 << bits))
            tied = [hit for hit in self._down_to(floor, lowest, 32 * limit) if hit[0] <= ceiling]
            if len(better) + len(tied) >= limit:
                break
        return better + tied

    def _down_to(self, floor: float, query: Query, guess: int) -> list[Hit]:
        """All the hits that score at least this."""
        hits = self._searcher.search(query, guess, count=False).hits
        if len(hits) == guess and hits[-1][0] >= floor:
            return self._down_to(floor, query, 32 * guess)
        return [hit for hit in hits if hit[0] >= floor]


def _filtered(query: Query, condition: Query) -> Query:
    return Query.boolean_query([(Occur.Must, query), (Occur.Must, Query.const_score_query(condition, 0))])


def _levels(hits: list[Hit]) -> Iterator[float]:
    """For hits in order of score, rising values that are equal for those that tie."""
    level = float("inf")
    for score, _ in hits:
        if score < level * (1 - NOISE):
            level = score
        yield -level


def _searcher(folder: Path, manifest: Manifest) -> tantivy.Searcher:
    if os.access(folder / READERS_LOCK, os.W_OK):
        return tantivy.Index.open(str(folder)).searcher()
    # tantivy takes a lock even to read, so a read-only index is opened through links in a folder that can hold one.
    with tempfile.TemporaryDirectory() as view:
        for name in COMMIT, *manifest.part_names():
            Path(view, name).symlink_to(folder / name)
        return tantivy.Index.open(view).searcher()
