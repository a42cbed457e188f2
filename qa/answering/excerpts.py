"""Retrieved sentences, and runs of them as one text that maps back to its document."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from qa.answering.results import Phrase
from qa.files.documents import Passage
from qa.files.prose import Prose
from qa.store.protocol import Snapshot


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    key: str
    passage: Passage
    number: int
    """Its place among the passage's sentences."""
    prose: Prose

    @property
    def place(self) -> tuple[str, int]:
        """What tells it from every other sentence in the store."""
        return self.key, self.prose.start

    @property
    def asks(self) -> bool:
        """Whether it is itself a question, as in a FAQ, and so no answer."""
        return self.prose.text.endswith("?")

    @property
    def phrase(self) -> Phrase:
        """The sentence as written."""
        start, end = self.passage.bounds[self.number]
        return Phrase(self.passage.slice(start, end), start, end)


def sentences_of(key: str, passage: Passage, part: slice = slice(None)) -> list[Sentence]:
    numbers = range(len(passage.bounds))[part]
    return [Sentence(key, passage, number, passage.prose(*passage.bounds[number])) for number in numbers]


class Excerpt:
    """Sentences of one document, in order, joined by single spaces. `target` is the one that it was made for."""

    __slots__ = ("sentences", "starts", "target", "text")

    def __init__(self, sentences: Sequence[Sentence], target: int) -> None:
        self.sentences = tuple(sentences)
        self.target = target
        self.text = " ".join(sentence.prose.text for sentence in sentences)
        self.starts = [0, *accumulate(len(sentence.prose.text) + 1 for sentence in sentences)]

    @classmethod
    def around(cls, snapshot: Snapshot, sentence: Sentence, before: int, after: int) -> Excerpt:
        """A sentence with as many of its neighbours as the document has, across passages."""
        key, passage = sentence.key, sentence.passage
        earlier = sentences_of(key, passage, slice(max(sentence.number - before, 0), sentence.number))
        later = sentences_of(key, passage, slice(sentence.number + 1, sentence.number + 1 + after))
        if len(earlier) < before and passage.number:
            found = snapshot.passages(key, passage.number - before + len(earlier), passage.number - 1)
            earlier = [s for p in found for s in sentences_of(key, p, slice(-before, None))] + earlier
        if len(later) < after:
            found = snapshot.passages(key, passage.number + 1, passage.number + after - len(later))
            later += [s for p in found for s in sentences_of(key, p, slice(after))]
        earlier = earlier[max(len(earlier) - before, 0) :]
        return cls([*earlier, sentence, *later[:after]], len(earlier))

    def after(self, others: Iterable[Sentence]) -> Excerpt:
        """This excerpt behind those of some sentences of its document that come before it."""
        earlier = {one.prose.start: one for one in others if one.prose.start < self.sentences[0].prose.start}
        return Excerpt([*map(earlier.__getitem__, sorted(earlier)), *self.sentences], self.target + len(earlier))

    def bounds(self, number: int) -> tuple[int, int]:
        """The offsets in `text` of one of its sentences."""
        return self.starts[number], self.starts[number + 1] - 1

    def number_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def phrase(self, start: int, end: int) -> Phrase:
        """The document's own text for a stretch of `text`, cut at the end of the passage in which it starts."""
        first = self.number_at(start)
        passage = self.sentences[first].passage
        last = self.number_at(end - 1)
        while self.sentences[last].passage.number != passage.number:
            last -= 1
        inside = min(end, self.bounds(last)[1]) - self.starts[last]
        start = self.sentences[first].prose.stored_span(start - self.starts[first], start - self.starts[first] + 1)[0]
        end = self.sentences[last].prose.stored_span(inside - 1, inside)[1]
        text = passage.slice(start, end)
        if passage.kind == "row" and (cell := text.strip("| ")):  # A table's bars read as its columns' names.
            text, start = cell, start + text.index(cell)
        return Phrase(text, start, start + len(text))
