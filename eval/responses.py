"""What a system submits for one question: a ranked list for each kind of response that is judged."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Literal

from eval.judging import DEPTH, LONG_BYTES, SHORT_BYTES, distinct, size
from qa.answering.results import Answer, CitedLink, RankedSentence, Result

Kind = Literal["exact", "50-byte", "250-byte", "sentence", "submitted", "bm25"]


@dataclass(frozen=True, slots=True)
class Response:
    """A text and the document cited for it. The other fields say where it came from, and are never judged."""

    doc: str
    text: str
    key: str = ""
    sentence: str = ""
    sentence_start: int = 0
    links: tuple[CitedLink, ...] = ()

    @property
    def place(self) -> tuple[str, int]:
        """What tells its sentence from every other in the index."""
        return self.key, self.sentence_start


Submission = dict[Kind, list[Response]]


def submit(result: Result) -> Submission:
    answers, sentences = distinct(result.answers, attrgetter("text")), result.sentences[:DEPTH]
    return {
        "exact": [_of_answer(answer, answer.text) for answer in answers],
        "50-byte": [_of_answer(answer, snippet(answer, SHORT_BYTES)) for answer in answers],
        "250-byte": [_of_answer(answer, snippet(answer, LONG_BYTES)) for answer in answers],
        "sentence": [_of_sentence(sentence) for sentence in sentences],
        "submitted": [replace(_of_sentence(sentence), text=sentence.submitted) for sentence in sentences],
    }


def snippet(answer: Answer, limit: int) -> str:
    """An answer and the words of its sentence on either side, in `limit` bytes. An antecedent leads its sentence."""
    start, end = answer.start - answer.sentence_start, answer.end - answer.sentence_start
    inside = start >= 0 and end <= len(answer.sentence)
    before, after = (answer.sentence[:start], answer.sentence[end:]) if inside else ("", f" {answer.sentence}")
    if size(text := _spaced(answer.text)) > limit:
        return text.encode()[:limit].decode(errors="ignore")
    left, right = re.findall(r"\S+ ?", _spaced(before))[::-1], re.findall(r" ?\S+", _spaced(after))
    while left or right:
        if left:
            text, left = (left[0] + text, left[1:]) if size(left[0] + text) <= limit else (text, [])
        if right:
            text, right = (text + right[0], right[1:]) if size(text + right[0]) <= limit else (text, [])
    return text


def _spaced(text: str) -> str:
    return re.sub(r"\s+", " ", text)


def _of_answer(answer: Answer, text: str) -> Response:
    return Response(answer.doc, text, answer.key, answer.sentence, answer.sentence_start, answer.links)


def _of_sentence(sentence: RankedSentence) -> Response:
    return Response(sentence.doc, sentence.text, sentence.key, sentence.text, sentence.start, sentence.links)
