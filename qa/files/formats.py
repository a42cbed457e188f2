"""The table of file formats, and reading a file of any of them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pkgutil import resolve_name
from typing import NamedTuple

from qa.files.documents import Document, Fields
from qa.files.faults import UnreadableFile
from qa.files.opening import FilePath, suffix_of


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    reader: str
    """A function from a path and `Fields` to documents, by name, so that its parser is imported only when needed."""


FORMATS = (
    Format("text", (".txt", ".text"), "plain:read_plain"),
    Format("Markdown", (".md", ".markdown"), "plain:read_plain"),
    Format("JSON Lines", (".jsonl", ".ndjson"), "records:read_json_lines"),
    Format("JSON", (".json",), "records:read_json"),
    Format("CSV and TSV", (".csv", ".tsv"), "records:read_table"),
)
_BY_SUFFIX = {suffix: format for format in FORMATS for suffix in format.suffixes}


def format_of(path: FilePath) -> Format | None:
    """The format that a file's name shows, if it is one of ours."""
    return _BY_SUFFIX.get(suffix_of(path))


def read(path: FilePath, fields: Fields | None = None) -> Iterator[Document]:
    """The documents of a file, one at a time.

    Raises `UnreadableFile` with the reason, perhaps after some documents. If that is a `PartlyRead`, they are sound.
    """
    if not (format := format_of(path)):
        raise UnreadableFile(path, f"its type is not one of {', '.join(_BY_SUFFIX)}")
    empty = True
    for document in resolve_name(f"qa.files.{format.reader}")(os.fspath(path), fields or Fields()):
        if document.blocks:
            empty = False
            yield document
    if empty:
        raise UnreadableFile(path, "it is empty: there is no text in it")
