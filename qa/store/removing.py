"""Taking sources, files and records out of an index, so that an update does not bring them back."""

from __future__ import annotations

from collections.abc import Iterable

from coref.errors import AnaphoraError
from qa.files.documents import Origin
from qa.store.catalog import holds
from qa.store.protocol import State, Writer
from qa.store.scanning import absolute, shown


class NotIndexedError(AnaphoraError):
    """The index holds nothing of that name."""


def remove(writer: Writer, state: State, targets: Iterable[str]) -> int:
    """Remove all the targets or none, and count the documents that went."""
    catalog = writer.catalog
    before = catalog.documents()
    paths: set[str] = set()
    records: dict[str, Origin] = {}
    for target in targets:
        path = shown(absolute(target))
        if target and any(holds(path, known) for known in (*catalog.sources, *catalog.files)):
            paths.add(path)
        else:
            named = _documents_named(state, target)
            paths |= {origin.path for origin in named.values() if not _is_record(origin, target)}
            records |= {key: origin for key, origin in named.items() if _is_record(origin, target)}
    writer.claim(paths | {origin.path for origin in records.values()})
    for key, origin in records.items():
        file, passages = catalog.files[origin.path], state.passages(key, 0, state.length(key))
        writer.drop(file.version, key)
        catalog.files[origin.path] = file.plus(-1, -len(passages), -sum(len(p.bounds) for p in passages))
        catalog.removed[origin.path] = (*catalog.removed.get(origin.path, ()), origin.id)
    _, kept = catalog.parted(paths)
    kept.removed |= {path: () for path in paths if kept.root_of(path)}
    writer.catalog = kept
    writer.commit()
    return before - kept.documents()


def _is_record(origin: Origin, target: str) -> bool:
    return origin.id != origin.path and (target == origin.id or target.endswith(f"#{origin.id}"))


def _documents_named(state: State, target: str) -> dict[str, Origin]:
    """By key, the documents of the one file that an id, `FILE#ID`, or a path below an indexed folder points to."""
    paths = state.catalog.paths()
    below = {paths[version] for version, name in state.catalog.names().items() if name == target}
    file, _, record = target.partition("#")
    qualified = absolute(file), record
    named = {
        key: origin
        for key, origin in state.origins()
        if origin.id == target or origin.path in below or (origin.path, origin.id) == qualified
    }
    files = sorted({origin.path for origin in named.values()})
    if not files:
        raise NotIndexedError(f"The index has no source, file or record {target!r}. `qa info` lists the sources.")
    if len(files) > 1:
        raise AnaphoraError(
            f"{target!r} could be in any of {len(files)} files, such as {files[0]} and {files[1]}. "
            "Give a whole path, or FILE#ID for a record."
        )
    return named
