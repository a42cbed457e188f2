"""Reading the index in a cluster. A snapshot is a point in time, seen through the head that was current then."""

from __future__ import annotations

import math
from base64 import b64decode
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from typing import Any

from qa.files.documents import Origin, Passage
from qa.store.catalog import Catalog, versions_within
from qa.store.entries import decode_origin, decode_passage
from qa.store.opensearch import head as heads
from qa.store.opensearch.cluster import Cluster, Json, tagged
from qa.store.opensearch.writer import ClusterWriter
from qa.store.protocol import MissingIndexError, Stored, StoreError

KEEP_ALIVE = "10m"
"""Renewed by each request."""
PAGE = 1000


class OpenSearchStore:
    home = ""

    def __init__(self, url: str) -> None:
        self._cluster = Cluster(url)
        self.name = self._cluster.name
        self._latest: _Commit | None = None

    @contextmanager
    def snapshot(self) -> Iterator[ClusterState]:
        while True:
            commit = self._commit()
            with self._point_in_time() as point:
                # Passages are deleted only after the head has moved on, so if it has not, all of its own are there.
                if heads.revision(self._cluster) == commit.revision:
                    yield ClusterState(self._cluster, point, commit)
                    return

    @contextmanager
    def writer(self, *, create: bool = False, wait: bool = False) -> Iterator[ClusterWriter]:
        head = heads.read(self._cluster)[0] if heads.exists(self._cluster) else heads.Head()
        if not (create or head.catalog):
            raise MissingIndexError(self.name)
        with closing(ClusterWriter(self._cluster, head)) as writer:
            yield writer

    def size(self) -> int:
        reply = self._cluster.call(self._cluster.client.indices.stats, index=self._cluster.index, metric="store")
        return reply["_all"]["primaries"]["store"]["size_in_bytes"]

    def _commit(self) -> _Commit:
        revision, latest = heads.revision(self._cluster), self._latest
        if not latest or latest.revision != revision:
            if not heads.exists(self._cluster) or not (head := heads.read(self._cluster)[0]).catalog:
                raise MissingIndexError(self.name)
            latest = self._latest = _Commit(revision, head.catalog, head.visible())
        return latest

    @contextmanager
    def _point_in_time(self) -> Iterator[str]:
        call, client = self._cluster.call, self._cluster.client
        whole = {"keep_alive": KEEP_ALIVE, "allow_partial_pit_creation": "false"}
        point = call(client.create_pit, index=self._cluster.index, params=whole)["pit_id"]
        try:
            yield point
        finally:
            with suppress(StoreError):  # It expires by itself.
                call(client.delete_pit, body={"pit_id": [point]})


class _Commit:
    """What is worked out once for each head."""

    def __init__(self, revision: str | None, catalog: Catalog, visible: Json) -> None:
        self.revision, self.catalog, self.visible = revision, catalog, visible
        self.paths = catalog.paths()
        self.passages = sum(file.passages for file in catalog.files.values())

    @cached_property
    def names(self) -> dict[str, str]:
        return self.catalog.names()


class ClusterState:
    def __init__(self, cluster: Cluster, point: str, commit: _Commit) -> None:
        self.catalog = commit.catalog
        self._cluster, self._point, self._commit = cluster, point, commit
        self._frequencies: dict[str, int] = {}

    def __len__(self) -> int:
        return self._commit.passages

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        terms = list(terms)
        if unknown := {term: _holding(term) for term in terms if term not in self._frequencies}:
            counting = {"terms": {"filters": {"filters": unknown}}}
            reply = self._search({"bool": {"should": list(unknown.values())}}, size=0, aggs=counting)
            buckets = reply["aggregations"]["terms"]["buckets"]
            self._frequencies |= {term: bucket["doc_count"] for term, bucket in buckets.items()}
        return {term: self._frequencies[term] for term in terms}

    def search(self, weights: Mapping[str, float], limit: int, within: str | None = None) -> list[Stored]:
        clauses = [
            _holding(term, weights[term] * math.log(1 + (len(self) - count + 0.5) / (count + 0.5)))
            for term, count in self.frequencies(weights).items()
            if count
        ]
        if not clauses or limit < 1:
            return []
        filters = [tagged(versions_within(self._commit.names, within))] if within else []
        query = {"bool": {"should": clauses, "minimum_should_match": 1, "filter": filters}}
        hits = self._search(query, size=limit, sort=["_score", "rank", "number"])["hits"]["hits"]
        return [self._stored(hit["_source"]) for hit in hits]

    def passages(self, key: str, first: int, last: int) -> list[Passage]:
        numbers = {"range": {"number": {"gte": first, "lte": last}}}
        return [self._stored(found).passage for found in self._pages([{"term": {"key": key}}, numbers], "number")]

    def length(self, key: str) -> int:
        return self._search({"term": {"key": key}}, size=0, track_total_hits=True)["hits"]["total"]["value"]

    def origins(self) -> Iterator[tuple[str, Origin]]:
        for found in self._pages([{"term": {"number": 0}}], "key", _source=["key", "tags", "origin"]):
            yield found["key"], self._origin(found)

    def _origin(self, found: Json) -> Origin:
        _, version, _ = found["tags"]
        return decode_origin(self._commit.paths[version], b64decode(found["origin"]))

    def _stored(self, found: Json) -> Stored:
        return Stored(found["key"], decode_passage(self._origin(found), b64decode(found["body"])))

    def _pages(self, filters: list[Json], order: str, **body: Any) -> Iterator[Json]:
        while True:
            hits = self._search({"bool": {"filter": filters}}, size=PAGE, sort=[order], **body)["hits"]["hits"]
            yield from (hit["_source"] for hit in hits)
            if len(hits) < PAGE:
                return
            body["search_after"] = hits[-1]["sort"]

    def _search(self, query: Json, **body: Any) -> Json:
        body = {
            "pit": {"id": self._point, "keep_alive": KEEP_ALIVE},
            "query": {"bool": {"must": query, "filter": self._commit.visible}},
            "track_total_hits": False,
            **body,
        }
        return self._cluster.call(self._cluster.client.search, body=body, allow_partial_search_results=False)


def _holding(term: str, weight: float = 1) -> Json:
    return {"rank_feature": {"field": f"terms.{heads.feature(term)}", "linear": {}, "boost": weight}}
