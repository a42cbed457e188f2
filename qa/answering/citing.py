"""Spans of excerpts become answers, with their places in the documents."""

from __future__ import annotations

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass, fields

from coref.links import Link
from qa.answering.excerpts import Excerpt
from qa.answering.results import Answer, Citation, CitedLink, RankedSentence

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation + "‘’“”")


def answer_key(text: str) -> str:
    """What is the same for two spellings of one answer: no case, punctuation or articles."""
    words = text.casefold().translate(_NO_PUNCTUATION).split()
    # "C++" is not "C", nor "1.5" "15", nor "-4" "4".
    marks = re.findall(r"(?<=\d)\.(?=\d)|(?<!\w)[-−](?=\d)|[+#%$]", text)
    return " ".join([word for word in words if word not in ("a", "an", "the")] or words) + "".join(marks)


@dataclass(frozen=True, slots=True)
class Found:
    """A stretch of an excerpt's text that may answer, on the evidence of one of the excerpt's sentences."""

    excerpt: Excerpt
    start: int
    end: int
    evidence: int
    """The number of that sentence. The stretch may lie outside it, as an antecedent does."""
    links: Sequence[Link] = ()
    """The links used, in the excerpt's offsets."""

    @property
    def text(self) -> str:
        return self.excerpt.text[self.start : self.end]

    def seen_in(self, other: Excerpt, links: Sequence[Link] = ()) -> Found | None:
        """The same stretch on the evidence of another excerpt's target, if that excerpt has it."""
        number = self.excerpt.number_at(self.start)
        for sentence, start in zip(other.sentences, other.starts, strict=False):
            shift = start - self.excerpt.starts[number]
            if sentence.place == self.excerpt.sentences[number].place and self.end + shift <= len(other.text):
                return Found(other, self.start + shift, self.end + shift, other.target, links)
        return None


def make_answer(places: Sequence[Found], confidence: float) -> Answer:
    """One answer from its places, best first."""
    distinct: dict[tuple[str, int], Citation] = {}
    for citation in map(_cite, places):
        distinct.setdefault((citation.key, citation.sentence_start), citation)
    best, *others = distinct.values()
    own = {field.name: getattr(best, field.name) for field in fields(best)}
    return Answer(**own, confidence=round(confidence, 4), citations=tuple(others))


def rank_sentence(
    excerpt: Excerpt, score: float, submitted: str | None = None, links: Sequence[Link] = ()
) -> RankedSentence:
    """The excerpt's target, as it stands in a ranking."""
    sentence = excerpt.sentences[excerpt.target]
    phrase, origin = sentence.phrase, sentence.passage.origin
    return RankedSentence(
        text=phrase.text,
        start=phrase.start,
        end=phrase.end,
        doc=origin.id,
        path=origin.path,
        key=sentence.key,
        score=round(score, 4),
        submitted=submitted or sentence.prose.text,
        links=_cite_links(excerpt, links),
    )


def _cite(found: Found) -> Citation:
    excerpt = found.excerpt
    phrase, evidence = excerpt.phrase(found.start, found.end), excerpt.sentences[found.evidence]
    passage = excerpt.sentences[excerpt.number_at(found.start)].passage
    return Citation(
        text=phrase.text,
        start=phrase.start,
        end=phrase.end,
        doc=passage.origin.id,
        path=passage.origin.path,
        title=passage.origin.title,
        heading=passage.heading,
        page=passage.page_at(phrase.start),
        line=passage.line_at(phrase.start),
        row=passage.origin.row,
        key=evidence.key,
        sentence=evidence.phrase.text,
        sentence_start=evidence.phrase.start,
        links=_cite_links(excerpt, found.links),
    )


def _cite_links(excerpt: Excerpt, links: Sequence[Link]) -> tuple[CitedLink, ...]:
    return tuple(
        CitedLink(
            excerpt.phrase(link.anaphor.start, link.anaphor.end),
            excerpt.phrase(link.antecedent.start, link.antecedent.end),
            round(link.confidence, 4),
            link.kind,
        )
        for link in links
        if link.antecedent
    )
