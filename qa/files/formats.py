"""The table of file formats, and reading a file of any of them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePath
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
    Format("Markdown", (".md", ".markdown"), "markdown:read_markdown"),
    Format("HTML", (".html", ".htm", ".xhtml"), "web_pages:read_html"),
    Format("Word", (".docx",), "word:read_docx"),
    Format("PDF", (".pdf",), "pdf:read_pdf"),
    Format("JSON and JSON Lines", (".json", ".jsonl", ".ndjson"), "records:read_json"),
    Format("TREC SGML", (".sgml", ".sgm", ".trec"), "trec:read_trec"),
    Format("CSV and TSV", (".csv", ".tsv"), "records:read_table"),
)
_BY_SUFFIX = {suffix: format for format in FORMATS for suffix in format.suffixes}
_TREC_NAME = re.compile(r"(ap|cr|fb|fr|ft|la|sjm|wsj|zf)\d[\d_eh]{3,}(\.gz)?$|\d{8}_(apw|nyt|xin)", re.IGNORECASE)
"""TREC's disks and AQUAINT name their files without a suffix: AP880212, FT911_1, 19980601_NYT."""


def format_of(path: FilePath) -> Format | None:
    """The format that a file's name shows, if it is one of ours."""
    suffix = suffix_of(path)
    return _BY_SUFFIX.get(".trec" if not suffix and _TREC_NAME.match(PurePath(path).name) else suffix)


def read(path: FilePath, fields: Fields | None = None) -> Iterator[Document]:
    """The documents of a file, one at a time.

    Raises `UnreadableFile` with the reason, perhaps after some documents. If that is a `PartlyRead`, they are sound.
    """
    if not (format := format_of(path)):
        if not Path(path).is_file():
            raise UnreadableFile(path, "it is a folder" if Path(path).is_dir() else "no such file")
        raise UnreadableFile(path, f"its type is not one of {', '.join(_BY_SUFFIX)}")
    empty = True
    for document in resolve_name(f"qa.files.{format.reader}")(os.fspath(path), fields or Fields()):
        if document.blocks:
            empty = False
            yield document
    if empty:
        raise UnreadableFile(path, "it is empty: there is no text in it")
