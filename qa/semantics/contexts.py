"""A sentence among those before it, parsed and resolved."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from coref.links import Link, Mention
from qa.semantics.graphs import build_graph
from qa.semantics.phrases import Filler, fillers

if TYPE_CHECKING:
    from networkx import DiGraph
    from spacy.tokens import Span


class Context:
    """The last of the sentences is the target. Each sentence's graph is built when it is first asked for."""

    def __init__(self, sentences: Sequence[Span], links: Sequence[Link]) -> None:
        self.doc = sentences[0].doc
        self.links = [link for link in links if link.antecedent]
        self.sentences = sentences
        self.target = self.sentences[-1]
        self._graphs: dict[int, DiGraph] = {}
        self._fillers: dict[int, list[Filler]] = {}

    @cached_property
    def _offsets(self) -> list[int]:
        return [token.idx for token in self.doc]

    def variable_at(self, offset: int) -> int:
        return bisect_right(self._offsets, offset) - 1

    def variables(self, start: int, end: int) -> range:
        """The tokens that overlap a stretch of the text."""
        return range(self.variable_at(start), self.variable_at(end - 1) + 1)

    def heads(self, mention: Mention) -> list[int]:
        """A mention's variable, or those of its members if it is a coordination."""
        head = self.doc[self.variable_at(mention.head)]
        return [token.i for token in (head.head, *head.head.conjuncts)] if head.dep_ == "cc" else [head.i]

    def sentence_of(self, variable: int) -> Span:
        return next(sentence for sentence in self.sentences if variable < sentence.end)

    def links_in(self, sentence: Span) -> list[Link]:
        return [link for link in self.links if sentence.start_char <= link.anaphor.start < sentence.end_char]

    def graph(self, sentence: Span) -> DiGraph:
        if sentence.start not in self._graphs:
            self._graphs[sentence.start] = build_graph(sentence)
        return self._graphs[sentence.start]

    def fillers(self, sentence: Span) -> list[Filler]:
        if sentence.start not in self._fillers:
            self._fillers[sentence.start] = fillers(sentence)
        return self._fillers[sentence.start]
