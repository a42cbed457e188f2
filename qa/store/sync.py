"""Bringing an index into step with the user's files. One algorithm serves every store."""

from __future__ import annotations

import hashlib
import os
import time
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from coref.errors import AnaphoraError
from qa.store.catalog import Catalog, File, Options, Source, holds, lineage, name_below
from qa.store.protocol import Writer
from qa.store.scanning import Found, Scan, absolute, inode_of, shown

Progress = Callable[[int, int], None]
"""Is called with the work done and the total."""

COMMIT_SECONDS = 30
"""No file is begun this long after the last commit, so a killed run loses little."""
SETTLED_SECONDS = 2
"""A file this young could change again without its times doing so, as some file systems count in steps of 2 s."""
DIGEST_BYTES = 1 << 30


@dataclass(slots=True)
class Report:
    """What a run did, in files. A moved file is one removed and one added."""

    added: int = 0
    changed: int = 0
    removed: int = 0
    unchanged: int = 0
    skipped: dict[str, str] = field(default_factory=dict)
    """Each file that could not be read, or not all of it, in this run or an earlier one, with the reason."""
    ignored: dict[str, int] = field(default_factory=dict)
    """How many files of each other type there are."""

    def count(self, before: File | None, after: File | None) -> None:
        was, is_now = (bool(file and file.version) for file in (before, after))
        self.added += is_now and not was
        self.changed += is_now and was
        self.removed += was and not is_now


def sync(writer: Writer, home: str, paths: Collection[str], options: Options, progress: Progress | None) -> Report:
    """Add these paths as sources and update them, or with none, update every source.

    Files that were skipped are tried again when they change, or when their source is named.
    """
    catalog = writer.catalog
    was_empty = not catalog.sources
    targets = _follow_move(catalog, home).union(paths or catalog.roots())
    writer.claim(targets)
    for path in paths or [source for source in catalog.roots() if options != Options()]:
        _name_source(catalog, path, options)
    scan = Scan(catalog)
    for source in [source for source in catalog.sources if targets.intersection(lineage(source))]:
        scan.walk(source)

    report = Report(ignored=dict(scan.ignored.most_common()))
    gone = [
        path
        for path in catalog.files.keys() - scan.files.keys()
        if targets.intersection(outer := lineage(path)) and scan.unreadable.keys().isdisjoint(outer)
    ]
    if stale := deque(_stale(catalog, scan, retry=bool(paths))):
        for path, file in _read(writer, scan, stale, progress or (lambda done, total: None)):
            report.count(catalog.files.get(path), file)
            catalog.files[path] = file
    # Last, so that no commit is without a file that was only moved.
    for path in gone:
        report.count(catalog.files.pop(path), None)
    problems = {path: catalog.files[path].problem for path in scan.files if catalog.files[path].problem}
    report.unchanged = sum(bool(catalog.files[path].version) for path in scan.files) - report.added - report.changed
    report.skipped = dict(sorted((problems | scan.unreadable).items()))
    if was_empty and paths and not catalog.documents():
        raise nothing_to_index(paths, report)
    writer.commit()
    return report


def checked_source(given: str | os.PathLike[str]) -> str:
    """The catalog's name for a path that the user gives, which must be there."""
    try:
        path = absolute(given) if given else ""
        os.stat(path)  # noqa: PTH116
    except (OSError, ValueError) as error:
        raise AnaphoraError(f"Cannot index {os.fspath(given)!r}: {getattr(error, 'strerror', error)}.") from error
    if shown(path) != path:
        raise AnaphoraError(
            f"Cannot index {shown(path)}: its name is not UTF-8. Rename it, or index a folder above it."
        )
    return path


def nothing_to_index(paths: Collection[str], report: Report) -> AnaphoraError:
    causes = [f"Skipped {path}: {reason}." for path, reason in report.skipped.items()][:3]
    if report.ignored:
        causes.append(f"These types are not read: {', '.join(report.ignored)}.")
    return AnaphoraError(" ".join([f"Found no text to index in {', '.join(list(paths)[:3])}.", *causes]))


def _name_source(catalog: Catalog, path: str, options: Options) -> None:
    """Make a path a source, or give one more options. Naming what was removed brings it back."""
    if catalog.removed.get(path) == ():
        del catalog.removed[path]
    # A glob may also be written as the shell would take it: `qa index docs --exclude docs/drafts`.
    typed = [os.path.abspath(glob) for glob in options.exclude if path != str(Path.cwd())]  # noqa: PTH100
    anchored = ["/*" if glob == path else f"/{name_below(path, glob)}" for glob in typed if holds(path, glob)]
    source = catalog.sources.get(path) or Source(inode=inode_of(Path(path).stat()))
    catalog.sources[path] = replace(source, options=source.options.then(options).then(Options(tuple(anchored))))


def _follow_move(catalog: Catalog, home: str) -> set[str]:
    """If the index was moved or copied along with some of its sources, take those at their new paths, and give them."""
    old, catalog.home = catalog.home, home
    if old in ("", home):
        return set()

    def moved(path: str) -> str:
        return str(Path(home, Path(path).relative_to(old)))

    votes: Counter[str] = Counter()
    for path in catalog.files:
        if (root := catalog.root_of(path)) and holds(old, root):
            votes[root] += 1 if os.path.lexists(moved(path)) else -1
    along, rest = catalog.parted({root for root, count in votes.items() if count >= 0})
    catalog.sources = rest.sources | {moved(path): source for path, source in along.sources.items()}
    catalog.removed = rest.removed | {moved(path): ids for path, ids in along.removed.items()}
    catalog.files = rest.files
    return set(map(moved, along.sources))


def _stale(catalog: Catalog, scan: Scan, retry: bool) -> Iterator[str]:
    """The files that must be read. One that was only touched gets its new signature instead."""
    for path, found in sorted(scan.files.items()):
        known = catalog.files.get(path)
        if not known or known.recipe != _recipe(found.options) or (retry and not known.version):
            yield path
        elif not known.signature or known.signature != _signature(found):
            if not known.digest or known.digest != _digest(found):
                yield path
            else:
                catalog.files[path] = replace(known, signature=_signature(found))


def _recipe(options: Options) -> str:
    return f"{options.fields or ''}{options.resolver or ''}"


def _signature(found: Found) -> str:
    status = found.status
    if abs(found.seen - status.st_ctime) < SETTLED_SECONDS:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _digest(found: Found) -> str:
    """A digest of a file's bytes, or the empty string if they cannot be read, or not quickly."""
    with suppress(OSError):  # The file's reader will say why.
        if found.status.st_size <= DIGEST_BYTES:
            with Path(found.location).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:32]
    return ""


def _fetch_models(resolvers: set[str]) -> None:
    """A model that cannot be had must stop the run now, and not fail each file in the workers."""
    for name in resolvers:
        from qa.store.linking import ready_resolver

        ready_resolver(name)


def _read(writer: Writer, scan: Scan, paths: deque[str], progress: Progress) -> Iterator[tuple[str, File]]:
    """Put files into the store, giving each one's record as it is finished, and commit from time to time."""
    from qa.files.workers import Done, Failed, isolated
    from qa.store.preparing import Job, prepare

    _fetch_models({resolver for path in paths if (resolver := scan.files[path].options.resolver)})
    begun: dict[str, File] = {}
    left = {path: scan.files[path].status.st_size * (3 if path.lower().endswith(".gz") else 1) for path in paths}
    done, total = 0, sum(left.values())

    def jobs(until: float) -> Iterator[Job]:
        while paths:
            found = scan.files[path := paths.popleft()]
            begun[path] = File(_signature(found), _digest(found), _recipe(found.options), writer.new_version())
            yield Job(path, found.location, found.options, writer.catalog.removed.get(path, ()))
            if time.monotonic() > until:
                return

    while paths:
        with closing(isolated(prepare, jobs(time.monotonic() + COMMIT_SECONDS))) as items:
            for job, item in items:
                file, step = begun[job.path], left[job.path]
                if isinstance(item, Failed):
                    # A file that could not even be opened may come back unchanged, as when a drive is reconnected.
                    signature = file.signature if file.digest else ""
                    yield job.path, File(signature, file.digest, file.recipe, problem=shown(item.reason))
                elif isinstance(item, Done):
                    yield job.path, replace(file, problem=shown(item.warning))
                else:
                    writer.put(file.version, item.entries)
                    passages = sum(len(entry.bodies) for entry in item.entries)
                    begun[job.path] = file.plus(len(item.entries), passages, item.sentences)
                    step = min(step, item.characters)
                left[job.path] -= step
                progress(done := done + step, total)
        if paths and writer.catalog.versions():
            writer.commit()
