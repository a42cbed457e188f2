"""What an index holds, in counts."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from hashlib import sha256

from qa.store.catalog import Catalog, File, Options, lineage


@dataclass(frozen=True, slots=True)
class Counts:
    files: int
    documents: int
    passages: int
    sentences: int


@dataclass(frozen=True, slots=True)
class SourceInfo(Counts):
    path: str
    options: Options


@dataclass(frozen=True, slots=True)
class Info(Counts):
    location: str
    bytes: int
    digest: str
    """Changes whenever the documents do."""
    sources: tuple[SourceInfo, ...]
    """A file counts towards the innermost source that holds it."""
    skipped: dict[str, str]
    removed: dict[str, tuple[str, ...]]

    @classmethod
    def of(cls, catalog: Catalog, location: str, size: int) -> Info:
        held = {path: file for path, file in sorted(catalog.files.items()) if file.version}
        by_source = defaultdict(list)
        for path, file in held.items():
            by_source[max(catalog.sources.keys() & lineage(path), default="")].append(file)
        sources = sorted(catalog.sources.items())
        content = [(path, f.digest or f.version, f.recipe, catalog.removed.get(path)) for path, f in held.items()]
        return cls(
            *_count(list(held.values())),
            location=location,
            bytes=size,
            digest=sha256(ascii(content).encode()).hexdigest()[:16],
            sources=tuple(SourceInfo(*_count(by_source[path]), path, source.options) for path, source in sources),
            skipped={path: file.problem for path, file in sorted(catalog.files.items()) if file.problem},
            removed=dict(sorted(catalog.removed.items())),
        )


def _count(files: list[File]) -> tuple[int, int, int, int]:
    return len(files), sum(f.documents for f in files), sum(f.passages for f in files), sum(f.sentences for f in files)
