"""The measures, each a number from 0 to 1 for one question. Means and tests derive from those."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from eval.judging import LONG_BYTES, SHORT_BYTES, Question, reciprocal_rank, size
from eval.responses import Kind, Response, Submission

BYTE_LIMITS: dict[Kind, int] = {"50-byte": SHORT_BYTES, "250-byte": LONG_BYTES}


def is_right(question: Question, kind: Kind, response: Response, strict: bool) -> bool:
    """NIST's lenient judging looks at the text alone. Strict judging also wants a supporting document."""
    if not response.text or (strict and not question.is_supported_by(response.doc)):
        return False
    if kind == "exact":
        return question.is_right(response.text)
    if kind in BYTE_LIMITS and size(response.text) > BYTE_LIMITS[kind]:
        return False
    return question.is_in(response.text)


@dataclass(frozen=True, slots=True)
class Measure:
    title: str
    kind: Kind
    strict: bool = False
    of_first: Callable[[Question, str], float] | None = None
    """Scores the first response. Without it, the measure is the reciprocal rank."""
    needs_docs: bool = False
    """Whether it would only repeat another measure where no supporting documents are given."""

    def verdicts(self, question: Question, responses: Sequence[Response]) -> list[bool]:
        return [is_right(question, self.kind, response, self.strict) for response in responses]

    def __call__(self, question: Question, responses: Sequence[Response]) -> float:
        if not responses:
            return 0.0
        if self.of_first:
            return float(self.of_first(question, responses[0].text))
        return reciprocal_rank(self.verdicts(question, responses))


MEASURES = {
    "mrr": Measure("Exact MRR@5", "exact"),
    "strict_mrr": Measure("Exact MRR@5, strict", "exact", strict=True, needs_docs=True),
    "top1": Measure("Top-1 accuracy", "exact", of_first=Question.is_right),
    "f1": Measure("Token F1", "exact", of_first=Question.f1),
    "mrr_50": Measure("50-byte MRR@5", "50-byte"),
    "strict_mrr_50": Measure("50-byte MRR@5, strict", "50-byte", strict=True, needs_docs=True),
    "mrr_250": Measure("250-byte MRR@5", "250-byte"),
    "strict_mrr_250": Measure("250-byte MRR@5, strict", "250-byte", strict=True, needs_docs=True),
    "sentence_mrr": Measure("Sentence MRR@5", "sentence", strict=True),
    "lenient_sentence_mrr": Measure("Sentence MRR@5, lenient", "sentence", needs_docs=True),
    "submitted_mrr": Measure("Submitted MRR@5", "submitted", strict=True),
    "bm25_mrr": Measure("Sentence MRR@5 in BM25's order", "bm25", strict=True),
}


def score(question: Question, submission: Submission) -> dict[str, float]:
    """Every measure for which this kind of response was submitted."""
    return {name: m(question, submission[m.kind]) for name, m in MEASURES.items() if m.kind in submission}
