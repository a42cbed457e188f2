"""The question sets that the shipped weights are fitted on."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import typer

from eval.judging import Question
from eval.questions import read_questions
from qa.answering.excerpts import Sentence
from qa.index import Index
from qa.store.protocol import Snapshot

DataArgument = Annotated[Path, typer.Argument(metavar="DATA", help="The data sets: the folder that holds qa/nq.")]

Part = Literal["all", "adapters", "fusion"]


class Asked(NamedTuple):
    set: str
    question: Question
    snapshot: Snapshot


def training_questions(data: Path, part: Part = "all") -> Iterator[Asked]:
    """The train questions, each with its corpus. A third of nq's are asked of the corpus without titles.

    The fusion must see the models on text that they were not adapted to, so it keeps a quarter of the documents.
    """
    corpora = {"nq": "nq/corpus", "untitled": "nq/corpus-untitled", "squad": "squad/corpus", "quoref": "quoref/corpus"}
    for name, corpus in corpora.items():
        path = data / "qa" / f"{corpus}.jsonl.gz"
        with Index.of_docs(path).snapshot() as snapshot:
            for number, question in enumerate(read_questions(path.with_name("train.jsonl"))):
                if path.parent.name == "nq" and (number % 3 == 0) != (name == "untitled"):
                    continue
                kept = zlib.crc32(min(question.docs).encode()) % 4 == 0
                if part == "all" or kept == (part == "fusion"):
                    yield Asked(name, question, snapshot)


def holds_answer(question: Question, sentence: Sentence) -> bool:
    return question.is_answered_by(sentence.passage.origin.id, sentence.prose.text)
