"""NIST's files for the TREC question answering tracks: topics, answer patterns and qrels."""

from __future__ import annotations

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from coref.errors import AnaphoraError
from eval.judging import Question
from eval.patterns import Pattern
from qa.files.documents import line_breaks
from qa.files.opening import FilePath, read_lines

TOPIC = re.compile(r"^[ \t]*<top>", re.IGNORECASE | re.MULTILINE)
NIL = "NIL"
"""NIST's word for "the collection holds no answer"."""

_NUMBER = re.compile(r"<num>\s*(?:Number\s*:\s*)?([^\s<]+)", re.IGNORECASE)
_DESCRIPTION = re.compile(r"<desc>\s*(?:Description\s*:)?(.*?)(?:</?[a-z]+>|\Z)", re.IGNORECASE | re.DOTALL)
_AQUAINT_DOCUMENT = re.compile(r"\s(?:APW|NYT|XIE)\d{8}\.\d{4}\b")


class Line(NamedTuple):
    place: str
    text: str

    def fields(self, layout: str) -> list[str]:
        """A value for each word of the layout. The last takes the rest of the line."""
        fields = self.text.split(maxsplit=layout.count(" "))
        if len(fields) <= layout.count(" "):
            raise AnaphoraError(f"{self.place}: expected `{layout}`, but found `{self.text[:60]}`.")
        return fields

    def number(self, name: str, value: str) -> float:
        if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", value):
            raise AnaphoraError(f"{self.place}: the {name} must be a number, not `{value[:60]}`.")
        return float(value)


def place(path: FilePath, line: int) -> str:
    return f"{path}, line {line}"


def lines_of(path: FilePath) -> Iterator[Line]:
    """Those that are neither blank nor comments."""
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        if line and not line.startswith("# "):
            yield Line(place(path, number), line)


def topics(path: FilePath, text: str) -> Iterator[Question]:
    """The questions of `<top>` blocks, with nothing to judge them by."""
    preamble, *blocks = TOPIC.split(text)
    line = 1 + line_breaks(preamble)
    for block in blocks:
        number, description = _NUMBER.search(block), _DESCRIPTION.search(block)
        if not number or not description or _NUMBER.search(block, number.end()):
            raise AnaphoraError(f"{place(path, line)}: a topic needs a <top>, one <num> and a <desc>.")
        yield Question(number[1], " ".join(html.unescape(description[1]).split()), place=place(path, line))
        line += line_breaks(block)


def read_patterns(path: FilePath) -> tuple[dict[str, list[Pattern]], dict[str, list[str]]]:
    """Each question's patterns, and the supporting documents that the files of 2003 on list after them."""
    patterns: dict[str, list[Pattern]] = defaultdict(list)
    docs: dict[str, list[str]] = defaultdict(list)
    for line in lines_of(path):
        name, rest = line.fields("question pattern")
        docs[name] += map(str.strip, _AQUAINT_DOCUMENT.findall(rest))
        if (source := _AQUAINT_DOCUMENT.sub("", rest).strip()) != NIL:
            patterns[name].append(Pattern(source, line.place))
    return patterns, docs


def read_qrels(path: FilePath) -> dict[str, list[str]]:
    """Each question's relevant documents."""
    docs = defaultdict(list)
    for line in lines_of(path):
        name, _, doc, relevance = line.fields("question 0 document relevance")
        if line.number("relevance", relevance) > 0:
            docs[name].append(doc)
    return docs
