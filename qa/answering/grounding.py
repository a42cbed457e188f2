"""From a span that the reader picked to the name that it stands for and the sentence that bears it out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from coref.lexicon import DEMONSTRATIVES, PRONOUNS
from qa.answering.analysis import Analysis
from qa.answering.citing import Found
from qa.answering.excerpts import Excerpt
from qa.answering.fusion import Sighting
from qa.answering.names import Names, form_asked
from qa.answering.ranking import FAINT, Ranked, may_hold_anaphor
from qa.answering.work import Analyses, Work
from qa.neural.reader import Reading, Span

PLAIN_WORDS = {*PRONOUNS, *DEMONSTRATIVES, "who", "which"}
"""None of these is an answer."""


class Grounder:
    def __init__(self, work: Work, analyses: Analyses, ranking: Sequence[Ranked]) -> None:
        self._analyses = analyses
        self._ranked = {one.candidate.sentence.place: one for one in ranking}
        self._form, self._names = form_asked(work.question), cache(partial(Names, work.snapshot))

    def sightings(self, target: Ranked, excerpt: Excerpt, reading: Reading) -> Iterator[Sighting]:
        """The spans that can be answers. Only the best of them is worth a parse of its own."""
        return filter(None, (self._sight(target, excerpt, reading, span) for span in reading.spans))

    def _sight(self, target: Ranked, excerpt: Excerpt, reading: Reading, span: Span) -> Sighting | None:
        found = Found(excerpt, span.start, span.end, excerpt.number_at(span.start))
        first, last = (excerpt.sentences[excerpt.number_at(offset)] for offset in (span.start, span.end - 1))
        if not any(map(str.isalnum, found.text)) or first.passage.number != last.passage.number:
            return None
        found = replace(found, evidence=self._evidence(found, parse=span is reading.spans[0] and span.logit > 0))
        sentence = excerpt.sentences[found.evidence]
        is_pronoun = found.text.lower() in PLAIN_WORDS and not found.text[1:].isupper()
        if is_pronoun and span is reading.spans[0]:
            self._analyses.of([sentence])
        if analysis := self._analyses.known(sentence):
            found = _named(found.seen_in(analysis.excerpt, analysis.enriched.links) or found)
        if is_pronoun and found.text.lower() in PLAIN_WORDS:
            return None
        if self._form:
            found = self._names(excerpt).in_form(found, self._form)
        evidence, denied = self._ranked.get(sentence.place), self._is_denied(analysis, excerpt)
        return Sighting(found, span.logit, reading.total, target, evidence, analysis, denied)

    def _is_denied(self, analysis: Analysis | None, excerpt: Excerpt) -> bool:
        """Whether the evidence lacks the verb that was asked about, and a sentence beside it negates that verb."""
        if not analysis or analysis.match.features["main_predicate"]:
            return False
        return any(one and one.match.conflict == "polarity" for one in map(self._analyses.known, excerpt.sentences))

    def _evidence(self, found: Found, parse: bool) -> int:
        """The span's own sentence, or a later one that is closer to the question and refers back to the span."""
        ranked = [self._ranked.get(sentence.place) for sentence in found.excerpt.sentences]
        cover = [one.candidate.features["sentence_cover"] if one else 0.0 for one in ranked]
        for number in sorted(range(found.evidence + 1, len(ranked)), key=lambda number: -cover[number]):
            later = ranked[number]
            if not later or cover[number] <= cover[found.evidence] or not may_hold_anaphor(later.candidate):
                continue
            if parse and later.score >= FAINT:
                self._analyses.of([later.candidate.sentence])
            analysis = self._analyses.known(later.candidate.sentence)
            if analysis and (seen := found.seen_in(analysis.excerpt)):
                ends = (link.antecedent for link in analysis.enriched.links)
                if any(end and end.start < seen.end and seen.start < end.end for end in ends):
                    return number
            # The reader follows links that the resolver misses.
            if not cover[found.evidence] and found.text[0].isupper():
                return number
        return found.evidence


def _named(found: Found) -> Found:
    """The antecedent, if the span is a pronoun, or a description that stands for a name."""
    for link in found.links:
        anaphor, name = link.anaphor, link.antecedent
        if name and anaphor.start <= found.start <= anaphor.head < found.end <= anaphor.end:
            describes = link.kind == "description" and found.text[1:].islower() and name.text.split()[-1][0].isupper()
            if link.kind == "pronoun" or describes:
                return replace(found, start=name.start, end=name.end)
    return found
