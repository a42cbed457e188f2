"""The same articles as one file of each format, for timing the readers."""

from __future__ import annotations

import csv
import json
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

Record = dict[str, Any]
"""Has an `id`, a `title` and a `text`."""

LINES_A_PAGE = 55


def prose(records: Sequence[Record], heading: str = "") -> str:
    return "\n\n".join(f"{heading}{record['title']}\n\n{record['text']}" for record in records)


def _blocks(records: Sequence[Record]) -> Iterator[tuple[str, str]]:
    """Titles and paragraphs, each with its HTML tag."""
    for record in records:
        yield "h2", record["title"]
        yield from (("p", paragraph) for paragraph in record["text"].split("\n\n"))


def _html(records: Sequence[Record]) -> str:
    return "<!doctype html>" + "\n".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in _blocks(records))


def _sgml(records: Sequence[Record]) -> str:
    form = "<DOC>\n<DOCNO>{id}</DOCNO>\n<HEADLINE>{title}</HEADLINE>\n<TEXT>\n{text}\n</TEXT>\n</DOC>\n"
    return "".join(form.format_map({name: escape(value) for name, value in record.items()}) for record in records)


def _csv(path: Path, records: Sequence[Record]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([records[0].keys(), *(record.values() for record in records)])


def _docx(path: Path, records: Sequence[Record]) -> None:
    from docx import Document

    document = Document()
    last = document.add_paragraph()  # Adding at the end would search the whole body each time.
    for tag, text in _blocks(records):
        last.insert_paragraph_before(" ".join(text.split()), "Heading 2" if tag == "h2" else None)
    document.save(str(path))


def _pdf(path: Path, records: Sequence[Record]) -> None:
    from reportlab.pdfgen.canvas import Canvas

    lines = [line for _, text in _blocks(records) for line in (*textwrap.wrap(text, 85), "")]
    canvas = Canvas(str(path))
    for first in range(0, len(lines), LINES_A_PAGE):
        page = canvas.beginText(50, 810)
        page.textLines(lines[first : first + LINES_A_PAGE])
        canvas.drawText(page)
        canvas.showPage()
    canvas.save()


def _as_text(render: Callable[[Sequence[Record]], str]) -> Callable[[Path, Sequence[Record]], object]:
    return lambda path, records: path.write_text(render(records), encoding="utf-8")


WRITERS: dict[str, Callable[[Path, Sequence[Record]], object]] = {
    "txt": _as_text(prose),
    "md": _as_text(partial(prose, heading="## ")),
    "html": _as_text(_html),
    "docx": _docx,
    "pdf": _pdf,
    "json": _as_text(json.dumps),
    "jsonl": _as_text(lambda records: "".join(f"{json.dumps(record)}\n" for record in records)),
    "csv": _csv,
    "sgml": _as_text(_sgml),
}
"""By suffix."""
