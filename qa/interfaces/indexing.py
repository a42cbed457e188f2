"""`qa index`, `qa info` and `qa remove`."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import asdict
from typing import Annotated

import typer

from coref.errors import AnaphoraError
from coref.resolvers import DEFAULT as DEFAULT_RESOLVER
from qa.files.documents import Fields
from qa.index import Index, docs_cache, drop_docs_cache
from qa.interfaces.terminal import DEFAULT_INDEX, IndexOption, JsonOption, print_json, printable, progress, warn
from qa.store.catalog import Options
from qa.store.protocol import MissingIndexError
from qa.store.removing import NotIndexedError
from qa.store.summary import Counts
from qa.store.sync import Report

CacheOption = Annotated[
    str | None, typer.Option("--docs", metavar="PATH", help="Use the index that `qa ask --docs PATH` keeps.")
]


def index(
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="PATH", help="Files and folders. With none, every source.")
    ] = None,
    location: IndexOption = DEFAULT_INDEX,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="GLOB", help="Leave out what matches, now and later. Repeatable.")
    ] = None,
    text_field: Annotated[str | None, typer.Option(metavar="NAME", help="The field with a record's text.")] = None,
    title_field: Annotated[str | None, typer.Option(metavar="NAME", help="The field with a record's title.")] = None,
    id_field: Annotated[str | None, typer.Option(metavar="NAME", help="The field with a record's id.")] = None,
    resolve: Annotated[
        bool | None, typer.Option(help="Resolve whole documents now, for `qa ask --resolver indexed`. Slow.")
    ] = None,
    resolver: Annotated[str | None, typer.Option(metavar="NAME", help="Like --resolve, with this resolver.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with an error if any file was skipped.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Index files and folders, or bring the index up to date. Example: qa index ~/notes --exclude drafts"""
    fields = Fields(text=text_field, title=title_field, id=id_field) if text_field or title_field or id_field else None
    resolver = "" if resolve is False else resolver or (DEFAULT_RESOLVER if resolve else None)
    with progress("Indexing") as advance:
        report = Index(location).add(
            *paths or (), exclude=exclude or (), fields=fields, resolver=resolver, progress=advance
        )
    warn_skipped(report.skipped)
    print_json(asdict(report)) if as_json else print(printable(_summary(report)))
    if strict and report.skipped:
        raise AnaphoraError(f"{_counted(len(report.skipped), 'file')} could not be indexed, and --strict was given.")


def info(location: IndexOption = DEFAULT_INDEX, docs: CacheOption = None, as_json: JsonOption = False) -> None:
    """List the index's sources, and count what it holds. Example: qa info --json"""
    found = Index(docs_cache(docs) if docs else location).info()
    if as_json:
        print_json(asdict(found))
        return
    lines = [f"Index {found.location}: {_counts(found)}, {found.bytes / 1e6:,.1f} MB"]
    lines += [f"Source {source.path}: {_counts(source)}{_options(source.options)}" for source in found.sources]
    lines += [f"Skipped {path}: {reason}" for path, reason in found.skipped.items()]
    lines += [f"Removed {path}{'#' if ids else ''}{', #'.join(ids)}" for path, ids in found.removed.items()]
    print(*map(printable, lines), sep="\n")


def remove(
    targets: Annotated[
        list[str], typer.Argument(metavar="PATH_OR_ID", help="Sources, folders, files, records' ids, or FILE#ID.")
    ],
    location: IndexOption = DEFAULT_INDEX,
    docs: CacheOption = None,
) -> None:
    """Drop sources, documents or --docs caches for good. Your files stay. Example: qa remove notes/old.md"""
    chosen = Index(docs_cache(docs) if docs else location)
    cached = [target for target in targets if target and not docs and docs_cache(target).is_dir()]
    documents = chosen.remove(*rest) if (rest := [target for target in targets if target not in cached]) else 0
    for target in cached:
        with suppress(MissingIndexError, NotIndexedError):
            documents += chosen.remove(target)
        drop_docs_cache(target)
        print(printable(f"Removed the --docs cache of {target}."))
    if rest or documents:
        print(f"Removed {_counted(documents, 'document')}.")


def warn_skipped(skipped: dict[str, str]) -> None:
    for path, reason in skipped.items():
        warn(f"Skipped {path}: {reason}")


def _summary(report: Report) -> str:
    summary = (
        f"Files: {report.added:,} added, {report.changed:,} changed, {report.removed:,} removed, "
        f"{report.unchanged:,} unchanged, {len(report.skipped):,} skipped."
    )
    others = ", ".join(f"{count:,} {kind}" for kind, count in report.ignored.items())
    return f"{summary} Of other types, not read: {others}." if others else summary


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _counts(counts: Counts) -> str:
    return ", ".join(_counted(getattr(counts, f"{noun}s"), noun) for noun in ("file", "document", "sentence"))


def _options(options: Options) -> str:
    """The options as they would be typed."""
    words = [f"--exclude {glob}" for glob in options.exclude]
    if options.fields:
        words += [f"--{role}-field {name}" for role, name in asdict(options.fields).items() if name]
    if options.resolver:
        words.append(f"--resolver {options.resolver}")
    return f" ({' '.join(words)})" if words else ""
