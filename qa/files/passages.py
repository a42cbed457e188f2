"""Cutting a document into passages of sentences."""

from __future__ import annotations

import re
from collections.abc import Iterator

import sentencex

from qa.files.documents import Block, Document, Passage

PASSAGE_CHARACTERS = 1500


def paragraphs(text: str) -> tuple[Block, ...]:
    """The blocks that blank lines part."""
    return tuple(Block(*found.span()) for found in re.finditer(r"\S.*(?:\n[^\S\n]*\S.*)*", text))


def cut(document: Document) -> Iterator[Passage]:
    """The document's passages, in order."""
    runs: list[list[tuple[int, int]]] = []
    for block in document.blocks:
        runs.append([])
        position = block.start
        for piece in sentencex.segment("en", document.text[block.start : block.end]):
            if sentence := piece.strip():
                start = document.text.index(sentence, position)
                position = start + len(sentence)
                if runs[-1] and position - runs[-1][0][0] > PASSAGE_CHARACTERS:
                    runs.append([])
                runs[-1].append((start, position))
    runs = [run for run in runs if run]
    starts = [0, *(run[0][0] for run in runs[1:]), len(document.text)]
    for number, run in enumerate(runs):
        yield Passage(
            document.origin, number, starts[number], document.text[starts[number] : starts[number + 1]], tuple(run)
        )
