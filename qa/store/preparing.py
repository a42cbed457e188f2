"""The part of indexing that runs in the worker processes: a file becomes entries."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from qa.files.documents import Document, Passage
from qa.files.faults import PartlyRead
from qa.files.formats import read
from qa.files.passages import cut
from qa.store.catalog import Options
from qa.store.entries import entry_of
from qa.store.protocol import Entry
from qa.store.scanning import shown

BATCH_CHARACTERS = 500_000


class Job(NamedTuple):
    path: str
    location: str
    options: Options
    removed_ids: tuple[str, ...]


@dataclass(slots=True)
class Batch:
    entries: list[Entry] = field(default_factory=list)
    sentences: int = 0
    characters: int = 0


def prepare(job: Job) -> Iterator[Batch]:
    batch = Batch()
    try:
        for ordinal, document in _documents(job):
            if passages := list(cut(document)):
                if job.options.resolver:
                    passages = yield from _linked(passages, job.options.resolver)
                batch.entries.append(entry_of(passages, ordinal))
                batch.sentences += sum(len(passage.bounds) for passage in passages)
                batch.characters += len(document.text)
            if batch.characters >= BATCH_CHARACTERS:
                yield batch
                batch = Batch()
    except PartlyRead:
        yield batch
        raise
    yield batch


def _linked(passages: list[Passage], resolver: str) -> Generator[Batch, None, list[Passage]]:
    from qa.store.linking import Linker, ready_resolver

    linker = Linker(passages)
    for _ in linker.steps(ready_resolver(resolver)):
        yield Batch()  # A sign of life, or a long document would be taken for a parser that hangs.
    return linker.passages()


def _documents(job: Job) -> Iterator[tuple[int, Document]]:
    removed = set(job.removed_ids)
    for ordinal, document in enumerate(read(job.location, job.options.fields)):
        if job.location != job.path:
            origin = replace(document.origin, id=shown(document.origin.id), path=job.path)
            document = replace(document, origin=origin)
        if document.origin.id not in removed:
            yield ordinal, document
