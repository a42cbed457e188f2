"""Reading question sets: NIST topics, SQuAD JSON, and rows of JSON, CSV or TSV."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from json import JSONDecodeError
from typing import Any

from coref.errors import AnaphoraError
from eval import nist
from eval.judging import Question
from eval.patterns import Pattern
from qa.answering.settings import check_question
from qa.files.documents import line_breaks
from qa.files.opening import FilePath, read_text, suffix_of
from qa.files.rows import Row, json_row, json_rows, named, parse_json, table_rows

ID = "id", "qid", "question_id"
QUESTION = "question", "query", "question_text"
ANSWERS = "answers", "answer", "gold", "gold_answer", "gold_answers", "golden_answers", "expected", "expected_answer"
PATTERNS = "patterns", "pattern"
DOCS = "doc", "docs", "doc_id", "doc_ids", "docno"
LEVELS = "data", "paragraphs", "qas", "questions"
"""The lists in which SQuAD and its like nest their questions."""

_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")


def read_questions(path: FilePath, patterns: FilePath | None = None, qrels: FilePath | None = None) -> list[Question]:
    """A file's questions, with what a NIST pattern file and a qrels file add to them. Any bad row is an error."""
    questions: dict[str, Question] = {}
    for question in _read(path):
        try:
            check_question(question.text)
        except AnaphoraError as error:
            raise AnaphoraError(f"{question.place}: {error}") from error
        if (first := questions.setdefault(question.id, question)) is not question:
            raise AnaphoraError(f"{question.place}: the id {question.id!r} was used before, at {first.place}.")
    if not questions:
        raise AnaphoraError(f"{path} holds no questions.")
    if patterns is not None:
        more_patterns, more_docs = nist.read_patterns(patterns)
        _add(questions, "patterns", more_patterns, patterns)
        _add(questions, "docs", more_docs, patterns)
    if qrels is not None:
        _add(questions, "docs", nist.read_qrels(qrels), qrels)
    return list(questions.values())


def _add(questions: dict[str, Question], field: str, additions: Mapping[str, list[Any]], path: FilePath) -> None:
    if not (names := questions.keys() & additions.keys()):
        raise AnaphoraError(
            f"{path} has {field} for none of the questions, whose first id is {next(iter(questions))!r}."
        )
    for name in names:
        change: Any = {field: (*getattr(questions[name], field), *additions[name])}
        questions[name] = replace(questions[name], **change)


def _read(path: FilePath) -> Iterable[Question]:
    if suffix_of(path) in (".csv", ".tsv"):
        rows = _table(path)
    else:
        text = re.sub(r"\r\n?", "\n", read_text(path))
        if nist.TOPIC.search(text):
            return nist.topics(path, text)
        rows = _json(path, text)
    return (_question(row, place, str(number)) for number, (place, row) in enumerate(rows, 1))


def _table(path: FilePath) -> Iterator[tuple[str, Row]]:
    breaks = 0
    for row in table_rows(path):
        place = nist.place(path, row.number + breaks)
        breaks += sum(map(line_breaks, row.values.values()))
        if row.get(*QUESTION) is not None and list(row.values)[-1].isdigit():
            raise AnaphoraError(f"{place} has more cells than the header. Put quotes around a cell with a separator.")
        yield place, row._replace(values={name: _cell(name, cell.strip()) for name, cell in row.values.items()})


def _cell(column: str, text: str) -> Any:
    """Several values stand in one cell as a list, as JSON, Python or NumPy writes it, or with `|` between them."""
    plain = named([column], ANSWERS + DOCS)
    if text.startswith("[" if plain else ('["', "['", "[]")):
        with suppress(ValueError):
            return parse_json(text)
        with suppress(ValueError, SyntaxError):
            if not _QUOTED.sub("", text).strip("[], \n"):
                return list(map(ast.literal_eval, _QUOTED.findall(text)))
    return text.split("|") if plain else text


def _json(path: FilePath, text: str) -> Iterator[tuple[str, Row]]:
    try:
        whole = parse_json(text)
    except ValueError as error:
        rows = list(json_rows(text.split("\n")))
        if isinstance(error, JSONDecodeError) and suffix_of(path) == ".json" and rows and rows[0].fault:
            rows = [Row(error.lineno, {}, f"is not valid JSON ({error.msg})")]
        return ((nist.place(path, row.number), row) for row in rows)
    return _nested(path, whole, "")


def _nested(path: FilePath, value: Any, trail: str) -> Iterator[tuple[str, Row]]:
    """The questions in one JSON value, each under the way to it, as SQuAD's files are a single line."""
    if isinstance(value, list):
        for number, item in enumerate(value):
            yield from _nested(path, item, f"{trail}[{number}]")
    elif isinstance(value, dict) and not named(value, QUESTION) and (parts := named(value, LEVELS)):
        yield from _nested(path, value[parts[0]], f"{trail}.{parts[0]}")
    else:
        yield f"{path}, {trail.lstrip('.')}" if trail else nist.place(path, 1), json_row(1, value)


def _question(row: Row, place: str, position: str) -> Question:
    if row.fault:
        raise AnaphoraError(f"{place} {row.fault}.")
    if not isinstance(text := row.get(*QUESTION), str):
        raise AnaphoraError(f'{place} has no text under "question". Its fields are: {", ".join(row.values) or "none"}.')

    def values(names: tuple[str, ...]) -> list[str]:
        """Under any of these names, also numbered, as in "answer 2"."""
        fields = [field for field in row.values if named([field.rstrip("0123456789")], names)]
        return [text for field in fields for text in _texts(row.values[field], f'{place}: "{field}"')]

    return Question(
        id=next(iter(_texts(row.get(*ID), f"{place}: the id")), position).strip(),
        text=_checked(text, place).strip(),
        answers=tuple(dict.fromkeys(map(str.strip, values(ANSWERS)))),
        patterns=tuple(Pattern(source, place) for source in values(PATTERNS)),
        docs=tuple(map(str.strip, values(DOCS))),
        place=place,
    )


def _texts(value: Any, what: str) -> list[str]:
    """The texts in a value, a list of values, or SQuAD's `{"text": ...}`."""
    if isinstance(value, dict) and "text" in value:
        return _texts(value["text"], what)
    if isinstance(value, list) and not any(isinstance(item, list) for item in value):
        return [text for item in value for text in _texts(item, what)]
    if value is not None and type(value) not in (str, int, float):
        raise AnaphoraError(f"{what} must be text or a list of texts, not {str(value)[:60]}.")
    return [_checked(str(value), what)] if value is not None and str(value).strip() else []


def _checked(text: str, place: str) -> str:
    if re.search("[\ud800-\udfff]", text):
        raise AnaphoraError(f"{place} has half of a surrogate pair, which is no character.")
    return text
