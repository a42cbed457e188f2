"""Changing the index in a cluster. Indexers of different sources work side by side; for one source, the last wins."""

from __future__ import annotations

from base64 import b64encode
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from uuid import uuid4

from qa.store.catalog import Catalog, lineage
from qa.store.opensearch import head as heads
from qa.store.opensearch.cluster import Cluster, Json, tagged
from qa.store.opensearch.head import Head
from qa.store.protocol import Entry, StoreError
from qa.store.terms import ANALYZER

BULK_PASSAGES = 1000
K1, B = 1.2, 0.75
USUAL_LENGTH = 100
"""Stands for BM25's mean length, in terms. The cluster's own statistics would count hidden and deleted passages."""


class ClusterWriter:
    def __init__(self, cluster: Cluster, head: Head) -> None:
        self._cluster = cluster
        self._base = head.catalog or Catalog()
        self.catalog = self._base.copy()
        self._paths: set[str] = set()
        self._untidy = bool(head.retired or head.claims)
        self._claimed = False
        self._start_batch()

    def claim(self, paths: Collection[str]) -> None:
        """The claim goes to the cluster with the first change, so a run that changes nothing writes nothing."""
        self._paths |= set(paths)

    def new_version(self) -> str:
        self._versions.append(f"{self._batch}.{len(self._versions)}")
        return self._versions[-1]

    def put(self, version: str, entries: Iterable[Entry]) -> None:
        for entry in entries:
            tags = [self._batch, version, f"{version}/{entry.key}"]
            shared = {"tags": tags, "key": entry.key, "rank": entry.rank, "origin": b64encode(entry.origin).decode()}
            for number, (body, text) in enumerate(zip(entry.bodies, entry.texts, strict=True)):
                own = {"number": number, "body": b64encode(body).decode(), "terms": _term_weights(text)}
                # With an id of its own, a passage that is sent twice is kept once.
                self._unsent.append({"_id": f"{tags[-1]}/{number}", "_source": shared | own})
                if len(self._unsent) >= BULK_PASSAGES:
                    self._send()

    def drop(self, version: str, key: str) -> None:
        self._dropped.add(f"{version}/{key}")

    def commit(self) -> None:
        if self.catalog == self._base and not (self._claimed or self._untidy):
            return
        self._send()
        self._refresh()
        query = {"query": tagged([self._batch])}
        if self._cluster.call(self._cluster.client.count, index=self._cluster.index, body=query)["count"] != self._sent:
            raise self._overtaken() if self._batch not in heads.read(self._cluster)[0].claims else self._lost()
        head = heads.change(self._cluster, self._publish)
        self._base, self._claimed, self._untidy = self.catalog.copy(), False, False
        self._start_batch()
        self._erase(head.retired)

    def close(self) -> None:
        """Give up what was not committed. If the cluster is out of reach, the next run does it."""

        def release(head: Head) -> None:
            head.claims.pop(self._batch, None)
            head.retired.add(self._batch)

        if self._claimed:
            with suppress(StoreError):
                self._erase(heads.change(self._cluster, release).retired)

    def _start_batch(self) -> None:
        self._batch = uuid4().hex[:12]
        self._versions: list[str] = []
        self._unsent: list[Json] = []
        self._dropped: set[str] = set()
        self._sent = 0

    def _send(self) -> None:
        if not self._claimed:
            heads.create(self._cluster)
            heads.change(self._cluster, self._stake)
            self._claimed = True
        if self._unsent:
            self._cluster.bulk(self._unsent)
            self._sent += len(self._unsent)
            self._unsent = []

    def _stake(self, head: Head) -> None:
        """Take the paths over from any other batch, as a killed indexer cannot be told from a slow one."""
        if (head.catalog or Catalog()).parted(self._paths)[0] != self._base.parted(self._paths)[0]:
            raise self._overtaken()
        for batch, paths in list(head.claims.items()):
            if batch != self._batch and (_any_within(paths, self._paths) or _any_within(self._paths, paths)):
                del head.claims[batch]
                head.retired.add(batch)
        head.claims[self._batch] = self._paths

    def _publish(self, head: Head) -> None:
        if head.claims.pop(self._batch, None) is None:
            raise self._overtaken()
        replaced, others = (head.catalog or Catalog()).parted(self._paths)
        head.catalog = others | self.catalog.parted(self._paths)[0]
        head.retired |= {*replaced.versions(), *self._versions} - head.catalog.versions() | self._dropped

    def _erase(self, tags: set[str]) -> None:
        if tags:
            self._refresh()
            client, index = self._cluster.client, self._cluster.index
            body = {"query": tagged(tags)}
            self._cluster.call(
                client.delete_by_query, index=index, body=body, conflicts="proceed", request_timeout=3600
            )
            self._refresh()
            heads.change(self._cluster, lambda head: head.retired.difference_update(tags))

    def _refresh(self) -> None:
        self._cluster.call(self._cluster.client.indices.refresh, index=self._cluster.index)

    def _overtaken(self) -> StoreError:
        return StoreError(
            f"Another process is updating the same files at {self._cluster.name}. Try again when it ends."
        )

    def _lost(self) -> StoreError:
        return self._cluster.fault("has lost passages that it had taken")


def _term_weights(text: str) -> dict[str, float]:
    """BM25 without the inverse document frequency, which is brought by the query."""
    terms = ANALYZER.analyze(text)
    damping = K1 * (1 - B + B * len(terms) / USUAL_LENGTH)
    return {
        heads.feature(term): round(count * (K1 + 1) / (count + damping), 4) for term, count in Counter(terms).items()
    }


def _any_within(paths: set[str], outer: set[str]) -> bool:
    return any(outer.intersection(lineage(path)) for path in paths)
