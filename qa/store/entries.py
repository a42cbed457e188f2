"""Passages become entries, which are the same for every store, and back."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b
from operator import attrgetter
from typing import get_type_hints
from zlib import crc32

import msgspec

from qa.files.documents import Origin, Passage
from qa.store.protocol import Entry
from qa.store.terms import unbroken

CONTEXT_SENTENCES = 2
RANK_BITS = 56
"""Ranks are spread evenly below two to this power."""
LABEL_CHARACTERS = 300
"""How much of a title or heading is indexed. It is repeated for every passage."""

# A body is a passage's values without their names, less the origin, which is kept once for each document.
_TYPES = dict(list(get_type_hints(Passage).items())[1:])
_values = attrgetter(*_TYPES)
_encode = msgspec.msgpack.Encoder().encode
_decode_values = msgspec.msgpack.Decoder(tuple[*_TYPES.values()]).decode  # type: ignore[misc]
_decode_origin = msgspec.msgpack.Decoder(Origin).decode


def entry_of(passages: Sequence[Passage], ordinal: int) -> Entry:
    """The entry for all the passages of one document, which is number `ordinal` in its file."""
    origin = passages[0].origin
    key = blake2b(_encode((origin.path, ordinal, origin.id)), digest_size=8).digest()
    # The folder only settles ties between namesakes, so a collection ranks the same wherever it is put.
    rank = crc32(f"{origin.path.rpartition(os.sep)[2]}/{ordinal}".encode()) << 24 | int.from_bytes(key[:3])
    bodies = [_encode(_values(passage)) for passage in passages]
    pathless = replace(origin, path="", id="" if origin.id == origin.path else origin.id)
    return Entry(key.hex(), rank, _encode(pathless), bodies, list(search_texts(passages)))


def decode_origin(path: str, encoded: bytes) -> Origin:
    """The path is the catalog's to keep, as it can be longer than a record's text."""
    origin = _decode_origin(encoded)
    return replace(origin, path=path, id=origin.id or path)


def decode_passage(origin: Origin, body: bytes) -> Passage:
    return Passage(origin, *_decode_values(body))


def search_texts(passages: Iterable[Passage]) -> Iterator[str]:
    """What each of a document's passages is found by: title, heading, the sentences before, itself, its antecedents."""
    before: list[str] = []
    for passage in passages:
        if passage.edits:
            own = [passage.prose(*span).text for span in passage.bounds]
        else:
            own = [passage.slice(*span) for span in passage.bounds]
        antecedents = dict.fromkeys(link.antecedent.text for link in passage.links or () if link.antecedent)
        labels = passage.origin.title[:LABEL_CHARACTERS], passage.heading[:LABEL_CHARACTERS]
        yield unbroken(" ".join([*labels, *before, *own, *antecedents]))
        before = (before + own)[-CONTEXT_SENTENCES:]
