"""Files of records (JSON Lines, JSON, CSV and TSV): which fields hold the text, title and id, and a document each."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, starmap
from typing import Any

from qa.files import plain
from qa.files.documents import Block, Document, Fields, Origin
from qa.files.faults import PartlyRead, UnreadableFile
from qa.files.opening import read_lines, read_text
from qa.files.rows import Row, json_row, json_rows, named, parse_json, table_rows
from qa.files.tables import row_edits, word_row
from qa.files.titles import one_line, title_of

TEXT_NAMES = ("text", "content", "contents", "body", "body_text", "full_text", "page_content", "passage", "paragraph")
LESSER_TEXT_NAMES = ("context", "article", "document", "sentence", "abstract")
TITLE_NAMES = ("title", "headline", "heading", "subject", "name")
ID_NAMES = ("id", "doc_id", "document_id", "docno", "passage_id", "pid", "uid", "uuid", "1")
"""The last is the first column of a table without a header."""

_SAMPLE = 100
_LISTED = 5
_OPENS_VALUE = re.compile(r"(\s*\[.*,|.*[\[{])\s*$")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read_table(path: str, fields: Fields) -> Iterator[Document]:
    return documents_of(path, table_rows(path), fields, "row")


def read_json(path: str, fields: Fields) -> Iterator[Document]:
    """JSON Lines or one JSON value, whichever the file holds: each is often saved under the other's suffix."""
    lines = read_lines(path)
    head = list(islice(lines, _SAMPLE))
    found = list(json_rows(head))
    if not found:
        return iter(())
    if len(found) > 1 and any(row.values for row in found) and not _OPENS_VALUE.match(head[found[0].number - 1]):
        return documents_of(path, json_rows(chain(head, lines)), fields, "line")
    try:
        value = found[0].values if len(found) == 1 and found[0].values else parse_json(read_text(path))
    except ValueError as error:
        raise UnreadableFile(path, f"it is not valid JSON ({error})") from error
    records = ({"text": record} if isinstance(record, str) else record for record in _records_in(value, fields))
    return documents_of(path, starmap(json_row, enumerate(records, 1)), fields, "record")


def _records_in(value: Any, fields: Fields) -> list[Any]:
    """The records of a list, of an object that wraps a list or maps ids to records, or of SQuAD's articles."""
    if isinstance(value, list):
        return [_squad_article(record) or record for record in value]
    if not isinstance(value, dict) or named(value, [fields.text] if fields.text else TEXT_NAMES):
        return [value]
    lists = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
    # One record may have a list too, of its authors say, but that is shorter than its text.
    if lists and len(str(lists[0][:_SAMPLE])) > sum(len(item) for item in value.values() if isinstance(item, str)):
        return _records_in(list(chain.from_iterable(lists)), fields)
    if len(value) == 1 and isinstance(only := next(iter(value.values())), list):
        return only
    if all(isinstance(item, dict) for item in value.values()):
        return [item if named(item, ID_NAMES) else {"id": key} | item for key, item in value.items()]
    if len(value) > 1 and all(_is_prose([item]) for item in value.values()):
        return [{"id": key, "text": item} for key, item in value.items()]
    return [value]


def _squad_article(record: Any) -> dict[str, Any] | None:
    match record:
        case {"paragraphs": [{"context": _} | {"qas": _}, *_] as paragraphs}:
            title = _as_text(record.get("title"))
            text = [_as_text(each.get("context") if isinstance(each, dict) else each) for each in paragraphs]
            return {"id": title, "title": title.replace("_", " "), "text": text}
    return None


def documents_of(path: str, rows: Iterator[Row], fields: Fields, unit: str) -> Iterator[Document]:
    """A document for each good row, and then a `PartlyRead` if there were others."""
    rows = map(_flat, rows)
    sample = list(islice(rows, _SAMPLE))
    layout = _Layout.of(path, sample, fields, tabular=unit == "row")
    good, bad, faults = 0, 0, []
    for row in chain(sample, rows):
        if not row.fault and (document := layout.document(row)).blocks:
            good += 1
            yield document
        elif (bad := bad + 1) <= _LISTED:
            faults.append(f"{unit} {row.number} {row.fault or 'has no text'}")
    if bad:
        reason = "; ".join(faults) + (f"; and {bad - _LISTED:,} more were passed over" if bad > _LISTED else "")
        raise (PartlyRead if good else UnreadableFile)(path, reason)


@dataclass(frozen=True, slots=True)
class _Layout:
    """The fields of one file's records, as they are spelled there. Without a text field, the file is a table."""

    path: str
    text: str | None
    title: str | None
    id: str | None

    @classmethod
    def of(cls, path: str, sample: list[Row], fields: Fields, *, tabular: bool) -> _Layout:
        names = list(dict.fromkeys(name for row in sample for name in row.values))

        def refusal(reason: str, option: str) -> UnreadableFile:
            return UnreadableFile(path, f"{reason}; choose one with --{option}-field from: {', '.join(names)}")

        def choose(given: str | None, usual: Iterable[str], option: str) -> str | None:
            found = [given] if given in names else named(names, [given] if given else usual)
            if given and names and not found:
                raise refusal(f"it has no field {given!r}", option)
            return found[0] if found else None

        title, id = choose(fields.title, TITLE_NAMES, "title"), choose(fields.id, ID_NAMES, "id")
        if fields.text:
            return cls(path, choose(fields.text, (), "text"), title, id)
        others = [name for name in names if name not in (title, id)]
        prose = [name for name in others if _is_prose(row.values.get(name) for row in sample)]
        usual = named(names, TEXT_NAMES) or [name for name in named(names, LESSER_TEXT_NAMES) if name in prose]
        texts = [name for name in usual if name in prose] or usual
        if not texts and (len(others) == 1 or (len(prose) > 1 and not tabular)):
            texts = prose
        if len(texts) > 1:
            raise refusal(f"its text could be in {' or '.join(texts)}", "text")
        return cls(path, texts[0] if texts else None, title, id)

    def document(self, row: Row) -> Document:
        def value(name: str | None) -> str:
            return _as_text(row.values[name] if name in row.values else row.get(name)) if name else ""

        id = value(self.id).strip() or self.path
        if self.text:
            return plain.document(Origin(id, self.path, one_line(value(self.title)), row.number), value(self.text))
        text = word_row((_as_text(name), value(name)) for name in row.values)
        blocks = [Block(0, len(text), "row")] if text else []
        return Document.of(Origin(id, self.path, title_of(self.path), row.number), text, blocks, list(row_edits(text)))


def _flat(row: Row) -> Row:
    """A row in which the fields of inner objects have names such as "meta.title"."""
    while dict in map(type, row.values.values()):
        flat: dict[str, Any] = {}
        for name, value in row.values.items():
            flat |= {f"{name}.{key}": item for key, item in value.items()} if isinstance(value, dict) else {name: value}
        row = row._replace(values=flat)
    return row


def _is_prose(values: Iterable[Any]) -> bool:
    """Whether most of a field's values read as sentences."""
    texts = [text for text in (_as_text(value)[:200].strip() for value in values) if text]
    sentences = sum(text.count(" ") >= (2 if text[-1] in ".!?" else 8) for text in texts)
    return sentences > len(texts) / 2


def _as_text(value: Any) -> str:
    """A value as text that can be stored. A list of strings is a text in paragraphs."""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = "\n\n".join(value)
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
    try:
        text.encode()
    except UnicodeEncodeError:  # JSON can spell half of an emoji.
        return _SURROGATE.sub("\ufffd", text)
    return text
