"""The index's layout, and its head: the one document that says which passages count.

OpenSearch has no transactions. So passages are written unseen, tagged with their batch, version and document, and a
commit is one conditional write of the head. What it retires is hidden by the same write, and deleted afterwards.
"""

from __future__ import annotations

import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from uuid import uuid4

import msgspec

from qa.store.catalog import FORMAT, Catalog
from qa.store.opensearch.cluster import Cluster, Json, tagged
from qa.store.protocol import StoreError, check_format

MARK = "anaphora-qa"
HEAD = "head"
SETTINGS = {"merge.policy.expunge_deletes_allowed": 0}
"""Lets `_forcemerge?only_expunge_deletes` clear a segment that has lost only one passage."""
MAPPINGS = {
    "_meta": {MARK: FORMAT},
    "dynamic": "strict",
    "_source": {"excludes": ["terms"]},
    "properties": {
        "terms": {"type": "rank_features"},
        "tags": {"type": "keyword", "doc_values": False},
        "key": {"type": "keyword"},
        "number": {"type": "integer"},
        "rank": {"type": "long", "index": False},
        "origin": {"type": "binary"},
        "body": {"type": "binary"},
    },
}


@dataclass(slots=True)
class Head:
    catalog: Catalog | None = None
    """None before the first commit."""
    claims: dict[str, set[str]] = field(default_factory=dict)
    """The batches being written, each with the paths that it is to change."""
    retired: set[str] = field(default_factory=set)
    """The tags of passages that are yet to be deleted."""

    def visible(self) -> Json:
        batches = {batch_of(version) for version in self.catalog.versions()} if self.catalog else set()
        return {"bool": {"filter": tagged(batches), "must_not": tagged(self.retired)}}


def feature(term: str) -> str:
    """A term's name in `terms`. A dot, as in the term for "⒈", would be read as a path."""
    return term.replace(".", "_")


def batch_of(version: str) -> str:
    return version.partition(".")[0]


def exists(cluster: Cluster) -> bool:
    """Whether the index is there. One that something else made is an error, and is never written to."""
    reply = cluster.call(cluster.client.indices.get_mapping, index=cluster.index, ignore=404)
    if reply.get("status") == 404:
        return False
    found = reply.get(cluster.index, {}).get("mappings", {}).get("_meta", {}).get(MARK)
    if not isinstance(found, int):
        raise StoreError(f"The index at {cluster.name} was not made by anaphora-qa. Put another name in the URL.")
    check_format(found, cluster.name)
    return True


def create(cluster: Cluster) -> None:
    if not exists(cluster):
        body = {"settings": SETTINGS | cluster.settings, "mappings": MAPPINGS}
        reply = cluster.call(cluster.client.indices.create, index=cluster.index, body=body, ignore=400)
        if not exists(cluster):  # Another indexer may have been first, which is no fault.
            raise cluster.fault(f"did not create the index ({reply.get('error', {}).get('reason')})")


def revision(cluster: Cluster) -> str | None:
    """A value that changes whenever the head does, and is cheap to fetch."""
    reply = cluster.call(cluster.client.get, index=cluster.index, id=HEAD, _source_includes="key", ignore=404)
    return reply.get("_source", {}).get("key")


def read(cluster: Cluster) -> tuple[Head, Json]:
    """The head, and the condition under which to write it back."""
    reply = cluster.call(cluster.client.get, index=cluster.index, id=HEAD, ignore=404)
    if not reply.get("found"):
        return Head(), {"op_type": "create"}
    try:
        head = msgspec.json.decode(zlib.decompress(b64decode(reply["_source"]["body"])), type=Head)
    except (KeyError, ValueError, zlib.error, msgspec.DecodeError) as error:
        raise StoreError(f"The index at {cluster.name} is damaged ({error}). Delete it and index again.") from error
    return head, {"if_seq_no": reply["_seq_no"], "if_primary_term": reply["_primary_term"]}


def change(cluster: Cluster, edit: Callable[[Head], None]) -> Head:
    """Apply an edit to the head, and again to a newer one whenever another indexer has come between."""
    while True:
        head, condition = read(cluster)
        edit(head)
        body = {"key": uuid4().hex, "body": b64encode(zlib.compress(msgspec.json.encode(head))).decode()}
        reply = cluster.call(cluster.client.index, index=cluster.index, id=HEAD, body=body, ignore=409, **condition)
        if reply.get("status") != 409:
            return head
