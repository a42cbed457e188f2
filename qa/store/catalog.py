"""What an index knows of the user's files. Every path is absolute."""

from __future__ import annotations

import fnmatch
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from qa.files.documents import Fields

FORMAT = 1
"""Raised whenever what is stored changes: the records here, `Passage`, or the terms."""


@dataclass(frozen=True, slots=True)
class Options:
    """How files are read. They hold for everything below the source that they were given for."""

    exclude: tuple[str, ...] = ()
    fields: Fields | None = None
    resolver: str | None = None
    """Resolves anaphors while indexing. The empty string turns that off, and None leaves it as it was."""

    def then(self, later: Options) -> Options:
        """These options, with later or more specific ones laid over them."""
        return Options(
            tuple(dict.fromkeys(self.exclude + later.exclude)),
            later.fields or self.fields,
            self.resolver if later.resolver is None else later.resolver,
        )


@dataclass(frozen=True, slots=True)
class Source:
    """A file or folder that the user named."""

    options: Options = Options()
    inode: str = ""
    """For a folder, its device and inode, which tell it from the empty mount point that is left in its place."""


@dataclass(frozen=True, slots=True)
class File:
    signature: str
    """What `stat` said. While that stays the same, the file is not opened."""
    digest: str
    recipe: str
    """The options with which it was read."""
    version: str = ""
    """Names its documents in the store. It has none if it was skipped."""
    problem: str = ""
    """Why it was skipped, or what was skipped of it."""
    documents: int = 0
    passages: int = 0
    sentences: int = 0

    def plus(self, documents: int, passages: int, sentences: int) -> File:
        return replace(
            self,
            documents=self.documents + documents,
            passages=self.passages + passages,
            sentences=self.sentences + sentences,
        )


@dataclass(slots=True)
class Catalog:
    sources: dict[str, Source] = field(default_factory=dict)
    files: dict[str, File] = field(default_factory=dict)
    removed: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """What must not come back: the ids of a file's records, or no ids for the whole file or folder."""
    home: str = ""
    """The folder in which the index lay at its last update."""

    def copy(self) -> Catalog:
        return self | Catalog()

    def __or__(self, other: Catalog) -> Catalog:
        return Catalog(self.sources | other.sources, self.files | other.files, self.removed | other.removed, self.home)

    def parted(self, paths: set[str]) -> tuple[Catalog, Catalog]:
        """What is known of these paths and of all below them, and the rest."""
        inside, outside = Catalog(), Catalog(home=self.home)
        for table in "sources", "files", "removed":
            for path, value in getattr(self, table).items():
                getattr(outside if paths.isdisjoint(lineage(path)) else inside, table)[path] = value
        return inside, outside

    def documents(self) -> int:
        return sum(file.documents for file in self.files.values())

    def paths(self) -> dict[str, str]:
        """For each version, its file's path."""
        return {file.version: path for path, file in self.files.items() if file.version}

    def versions(self) -> set[str]:
        return set(self.paths())

    def roots(self) -> list[str]:
        """The sources that lie in no other."""
        return sorted(path for path in self.sources if self.root_of(path) == path)

    def root_of(self, path: str) -> str | None:
        """The outermost source that is, or holds, a path."""
        return next((outer for outer in lineage(path) if outer in self.sources), None)

    def names(self) -> dict[str, str]:
        """For each version, its file's path below the folder that was indexed."""
        return {version: name_below(self.root_of(path) or path, path) for version, path in self.paths().items()}


def lineage(path: str) -> list[str]:
    """The folders that hold a path, outermost first, and the path itself."""
    return [path[: cut.start() or 1] for cut in re.finditer(re.escape(os.sep), path)] + [path]


def holds(outer: str, path: str) -> bool:
    """Whether `path` is `outer`, or lies below it."""
    return path == outer or path.startswith(outer.rstrip(os.sep) + os.sep)


def name_below(root: str, path: str) -> str:
    """A path as globs see it. A file that was indexed alone goes by its name."""
    return (path[len(root) :].lstrip(os.sep) or path.rpartition(os.sep)[2]).replace(os.sep, "/")


def glob_matcher(globs: Iterable[str]) -> Callable[[str], object]:
    """A test for the names that a glob matches, or that lie in a folder that it matches.

    Case is ignored, `*` crosses folders, and a name such as "[2020] plans" also matches itself.
    """
    forms = set()
    for glob in globs:
        glob = glob.removeprefix("./").strip("/")
        for form in {glob, glob.replace("**/", ""), glob.replace("[", "[[]")}:
            forms |= {form, f"{form}/*"}
    return re.compile("|".join(map(fnmatch.translate, forms)) or "(?!)", re.IGNORECASE).match


def versions_within(names: dict[str, str], glob: str) -> list[str]:
    """The versions that `--in` leaves, given `Catalog.names`."""
    matches = glob_matcher([glob])
    return [version for version, name in names.items() if matches(name)]
