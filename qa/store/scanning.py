"""Finding the files of a source as they are now, without opening any."""

from __future__ import annotations

import os
import stat
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from coref.errors import AnaphoraError
from qa.files.formats import format_of
from qa.store.catalog import Catalog, Options, glob_matcher, holds, lineage, name_below
from qa.store.manifest import LOCKS

HIDDEN = ".", "~$"
"""The second marks the file that Word keeps beside an open document."""


class Found(NamedTuple):
    location: str
    """The path to open, which differs from the one in the catalog if it is not valid Unicode."""
    status: os.stat_result
    seen: float
    options: Options


class _Rules(NamedTuple):
    """The options that hold in a folder, and a test for the paths that they exclude."""

    options: Options
    excludes: Callable[[str], object]

    def below(self, source: str, options: Options) -> _Rules:
        if not options.exclude:
            return _Rules(self.options.then(options), self.excludes)
        # As in .gitignore, a glob with no slash in it applies at any depth.
        whole = glob_matcher(glob for glob in options.exclude if "/" in glob.rstrip("/"))
        part = glob_matcher(glob for glob in options.exclude if "/" not in glob.rstrip("/"))

        def excludes(path: str) -> object:
            name = name_below(source, path)
            return whole(name) or any(map(part, name.split("/"))) or self.excludes(path)

        return _Rules(self.options.then(options), excludes)


@dataclass(slots=True)
class Scan:
    catalog: Catalog
    files: dict[str, Found] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)
    """Paths that could not be looked at, with the reason. What the index holds of them is kept."""
    ignored: Counter[str] = field(default_factory=Counter)
    """Files of other types, by suffix."""

    def walk(self, source: str) -> None:
        """Take in one source, less the sources within it."""
        rules = _Rules(Options(), lambda path: False)
        for outer in lineage(source):
            if outer in self.catalog.sources:
                rules = rules.below(outer, self.catalog.sources[outer].options)
        try:
            status = Path(source).stat()
            if not stat.S_ISDIR(status.st_mode):
                if not rules.excludes(source):
                    self._file(source, status, rules)
                if not format_of(source):
                    del self.catalog.sources[source]
                return
            folders = self._folder(source, rules)
            self._check_mounted(source, status)
            self.catalog.sources[source] = replace(self.catalog.sources[source], inode=inode_of(status))
        except OSError as error:
            if isinstance(error, FileNotFoundError) and self._was_deleted(source):
                del self.catalog.sources[source]
                return
            raise _unreachable(source, error.strerror) from error
        while folders:
            folder = folders.pop()
            try:
                folders += self._folder(folder, rules)
            except OSError as error:
                self.unreadable[shown(folder)] = f"the folder cannot be opened ({error.strerror})"

    def _folder(self, folder: str, rules: _Rules) -> list[str]:
        """Take in a folder's files, and give its folders."""
        with os.scandir(folder) as listing:
            entries = list(listing)
        if any(entry.name in LOCKS for entry in entries):
            return []
        folders = []
        for entry in entries:
            path = shown(entry.path)
            apart = path in self.catalog.sources or self.catalog.removed.get(path) == ()
            if entry.name.startswith(HIDDEN) or apart or rules.excludes(path):
                continue
            try:
                status = entry.stat(follow_symlinks=False)
            except FileNotFoundError:
                continue
            if stat.S_ISDIR(status.st_mode):
                folders.append(entry.path)
            else:
                self._file(entry.path, status, rules)
        return folders

    def _file(self, location: str, status: os.stat_result, rules: _Rules) -> None:
        if stat.S_ISREG(status.st_mode) and format_of(location):
            self.files[shown(location)] = Found(location, status, time.time(), rules.options)
        elif stat.S_ISLNK(status.st_mode):
            self.ignored["links"] += 1
        else:
            self.ignored[shown(Path(location).suffix.lower()) or "no suffix"] += 1

    def _was_deleted(self, source: str) -> bool:
        """Whether a missing source is a file that is gone from a drive that is still there."""
        surrounded = self.catalog.root_of(source) != source or any(Path(source).parent.glob("*"))
        return surrounded and not self.catalog.sources[source].inode

    def _check_mounted(self, source: str, status: os.stat_result) -> None:
        replaced = self.catalog.sources[source].inode != inode_of(status)
        if replaced and not any(Path(source).iterdir()) and any(holds(source, path) for path in self.catalog.files):
            raise _unreachable(source, "An empty folder has taken its place")


def absolute(given: str | os.PathLike[str]) -> str:
    """The one name by which the catalog knows a path. A link to a file keeps its own name, which gives its format."""
    # Unlike pathlib's, these do not raise for "~$draft.docx", or for an id that is too long to be a file's name.
    path = Path(os.path.expanduser(given))  # noqa: PTH111
    is_folder = os.path.isdir(path)  # noqa: PTH112
    return os.path.realpath(path) if is_folder else str(Path(os.path.realpath(path.parent), path.name))


def inode_of(status: os.stat_result) -> str:
    return f"{status.st_dev}:{status.st_ino}" if stat.S_ISDIR(status.st_mode) else ""


def shown(text: str) -> str:
    """A path, or a message that may hold one, as valid Unicode."""
    return text.encode(errors="backslashreplace").decode()


def _unreachable(source: str, reason: str | None) -> AnaphoraError:
    return AnaphoraError(
        f"Cannot read {source}: {reason}. Nothing was changed. If it is gone for good, drop it with `qa remove`."
    )
