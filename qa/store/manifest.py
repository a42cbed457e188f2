"""The embedded store's commit: one file that names the catalog and the shards, and takes its place by one rename.

That file is tantivy's `meta.json`. It lists the segments of all the shards, so that they are searched as one index
with one set of statistics, and its payload names the manifest. Search and text thus never disagree.
"""

from __future__ import annotations

import json
import os
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

import msgspec
import tantivy

from qa.store.catalog import FORMAT, Catalog
from qa.store.shards import SCHEMA, Shard

COMMIT = "meta.json"
READERS_LOCK = ".tantivy-meta.lock"
WRITERS_LOCK = "qa-index.lock"
LOCKS = READERS_LOCK, WRITERS_LOCK
"""A folder with either is an index."""
_OURS = re.compile(r"[0-9a-f]{32}\.(manifest|partial|sqlite|idx|pos|term|store|fast|fieldnorm)")


class Payload(msgspec.Struct):
    format: int
    manifest: str


class Commit(msgspec.Struct):
    payload: str


@dataclass(slots=True)
class Manifest:
    catalog: Catalog = field(default_factory=Catalog)
    shards: list[Shard] = field(default_factory=list)

    def part_names(self) -> set[str]:
        return {part.name for shard in self.shards for part in (shard.text, *shard.search)}


def read_payload(commit: bytes) -> Payload:
    return msgspec.json.decode(msgspec.json.decode(commit, type=Commit).payload, type=Payload)


def read_manifest(folder: Path, payload: Payload) -> Manifest:
    manifest = msgspec.json.decode((folder / Path(payload.manifest).name).read_bytes(), type=Manifest)
    if not all(map(_OURS.fullmatch, manifest.part_names())):
        raise ValueError("it names a file outside itself")
    return manifest


def publish(folder: Path, manifest: Manifest) -> str:
    """Commit, and give the name of the manifest's file."""
    work = folder / f"{uuid4().hex}.partial"
    work.mkdir()
    name = f"{work.stem}.manifest"
    tantivy.Index(SCHEMA, str(work))
    commit = json.loads((work / COMMIT).read_bytes()) | {
        "segments": [segment for shard in manifest.shards for segment in shard.segments],
        "payload": msgspec.json.encode(Payload(FORMAT, name)).decode(),
    }
    _write(folder / name, msgspec.json.encode(manifest))
    _write(work / COMMIT, msgspec.json.encode(commit))
    # Readers would make this themselves, but not on a full disk.
    (folder / READERS_LOCK).touch(0o600)
    _flush(folder)
    (work / COMMIT).replace(folder / COMMIT)
    _flush(folder)
    return name


def sweep(folder: Path, name: str, manifest: Manifest) -> None:
    """Delete what earlier commits and killed runs left behind, given the last commit's manifest and its name."""
    keep = {name, *manifest.part_names()}
    for path in folder.iterdir():
        if path.name not in keep and _OURS.fullmatch(path.name):
            with suppress(PermissionError):  # Windows keeps a file that a reader has open, until a later sweep.
                shutil.rmtree(path) if path.suffix == ".partial" else path.unlink()


def _write(path: Path, content: bytes) -> None:
    path.touch(0o600)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _flush(folder: Path) -> None:
    """Make the names in a folder last through a loss of power."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
