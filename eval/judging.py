"""A question with what makes a response to it right, and the measures of one ranked list."""

from __future__ import annotations

import re
import string
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePath
from typing import TypeVar

from eval.patterns import Pattern

T = TypeVar("T")

DEPTH = 5
"""How many responses TREC judged for a question."""
SHORT_BYTES = 50
LONG_BYTES = 250

_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
_ARTICLE = re.compile(r"\b(?:an?|the)\b")


def words(text: str) -> tuple[str, ...]:
    """What SQuAD compares (Rajpurkar et al., 2016): lower-case words, less ASCII punctuation and articles."""
    return tuple(_ARTICLE.sub(" ", _PUNCTUATION.sub("", text.lower())).split())


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    text: str
    answers: tuple[str, ...] = ()
    patterns: tuple[Pattern, ...] = ()
    """Where there are any, they judge in place of `answers`."""
    docs: tuple[str, ...] = ()
    """The documents that support an answer, if they are known."""
    place: str = field(default="", repr=False, compare=False)
    """Its file and line."""

    @property
    def judged(self) -> bool:
        return bool(self.answers or self.patterns)

    def is_right(self, answer: str) -> bool:
        """Whether a short answer has a gold answer's words, or matches a pattern in 50 bytes at most."""
        if self.patterns:
            return size(answer) <= SHORT_BYTES and self.is_in(answer)
        return words(answer) in map(words, self.answers)

    def is_in(self, text: str) -> bool:
        """Whether a text holds an answer, in any letter case."""
        if self.patterns:
            return any(pattern.is_in(text) for pattern in self.patterns)
        return any(re.search(re.escape(answer), text, re.IGNORECASE) for answer in self.answers)

    def is_supported_by(self, doc: str) -> bool:
        return not self.docs or any(name in self.docs for name in names_of(doc))

    def is_answered_by(self, doc: str, sentence: str) -> bool:
        """Whether a sentence holds an answer and comes from a document that may be cited."""
        return self.is_supported_by(doc) and self.is_in(sentence)

    def f1(self, answer: str) -> float:
        """SQuAD's token F1 against the closest gold answer. A pattern has no tokens, so it gives 1 or 0."""
        if self.is_right(answer):
            return 1.0
        given = Counter(words(answer))
        golds = [Counter(words(gold)) for gold in self.answers]
        return max((2 * (given & gold).total() / (given + gold).total() for gold in golds if given & gold), default=0.0)


def names_of(doc: str) -> list[str]:
    """What a file of judgements may call a document: its id or, for a file, the last parts of its path too."""
    path = PurePath(doc)
    parts = path.parts if path.is_absolute() else ()
    return [doc, *("/".join(parts[first:]) for first in range(1, len(parts)))]


def size(text: str) -> int:
    """In bytes of UTF-8."""
    return len(text.encode())


def reciprocal_rank(verdicts: Iterable[bool]) -> float:
    """One over the rank of the first right response among five, or 0 if there is none (Voorhees and Tice, 2000)."""
    for rank, right in enumerate(islice(verdicts, DEPTH), 1):
        if right:
            return 1 / rank
    return 0.0


def distinct(answers: Iterable[T], text: Callable[[T], str]) -> list[T]:
    """The first five answers, where one with the words of an earlier one takes no place."""
    firsts: dict[tuple[str, ...], T] = {}
    for answer in answers:
        firsts.setdefault(words(text(answer)), answer)
    return list(firsts.values())[:DEPTH]


def answer_rank(question: Question, answers: Iterable[str]) -> float:
    """The reciprocal rank of exact answers."""
    return reciprocal_rank(map(question.is_right, distinct(answers, str)))
