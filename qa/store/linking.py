"""Resolving whole documents while they are indexed: the alternative in footnote 3 of Watson et al."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate

from coref.links import Link, Mention, Resolver
from coref.parser import load_parser
from coref.resolvers import load_resolver
from coref.texts import stretches
from qa.files.documents import Passage
from qa.neural.encoder import load_encoder

_BREAK = "\n\n"


@cache
def ready_resolver(name: str) -> Resolver:
    """A resolver with all its models fetched and loaded."""
    load_parser()
    return load_resolver(name, encoder=load_encoder)


class Linker:
    """Finds the links in the prose of a document's passages, and gives them the document's offsets."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self._proses = [passage.prose(passage.bounds[0][0], passage.bounds[-1][1]) for passage in passages]
        self._starts = [0, *accumulate(len(prose.text) + len(_BREAK) for prose in self._proses)]
        self._links: list[list[Link]] = [[] for _ in passages]

    def steps(self, resolver: Resolver) -> Iterator[None]:
        """Resolve the document, pausing after each stretch of it."""
        headings = [
            (start, start + len(prose.text))
            for passage, prose, start in zip(self._passages, self._proses, self._starts, strict=False)
            if passage.kind == "heading"
        ]
        for stretch in stretches(_BREAK.join(prose.text for prose in self._proses), resolver, headings):
            for link in stretch.links():
                antecedent = link.antecedent and self._stored(link.antecedent)
                stored = replace(link, anaphor=self._stored(link.anaphor), antecedent=antecedent)
                self._links[self._number_at(link.anaphor.head)].append(stored)
            yield

    def passages(self) -> list[Passage]:
        return [replace(p, links=tuple(links)) for p, links in zip(self._passages, self._links, strict=True)]

    def _number_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def _stored(self, mention: Mention) -> Mention:
        """The mention as it is written, as far as it lies in the passage of its head word."""
        number = self._number_at(mention.head)
        prose, base = self._proses[number], self._starts[number]
        first, head, last = (
            min(max(offset - base, 0), len(prose.text) - 1) for offset in (mention.start, mention.head, mention.end - 1)
        )
        start, end = prose.stored_span(first, last + 1)
        return Mention(self._passages[number].slice(start, end), start, end, prose.stored_span(head, head + 1)[0])
