"""The neural presets: rank the enriched sentences, then read around the best until an answer is clear."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from coref.lexicon import PRONOUNS
from qa.answering.analysis import Analysis
from qa.answering.citing import Found, make_answer
from qa.answering.effort import Effort
from qa.answering.excerpts import Excerpt, Sentence
from qa.answering.frames import NARROW, WIDE, frame
from qa.answering.fusion import Proposal, Sighting, describe_sentence, fuse, probability, propose
from qa.answering.names import Names, form_asked
from qa.answering.ranking import Ranked, may_hold_anaphor, rank, shortlist, worth_enriching
from qa.answering.results import Answer
from qa.answering.retrieve import Candidate, label
from qa.answering.settings import Settings
from qa.answering.work import Work
from qa.neural.reader import Reading, Span

FAINT = math.log(0.02)
"""A sentence less likely than this is not read unless the others leave the answer unclear."""
RIVAL = -1.0
"""A sentence that ranks within this of the best is read, or cited, however clear the answer."""
UNCONVINCED = 0.0
"""The logit that the ranker gives to "none of these"."""
MOST_FRAMES = 10
PLAIN_WORDS = {*PRONOUNS, "this", "that", "these", "those", "who", "which"}


class NeuralAnswerer:
    def __init__(self, work: Work, settings: Settings, effort: Effort) -> None:
        self.work, self.settings, self.effort = work, settings, effort
        self.analyses: dict[tuple[str, int], Analysis] = {}
        """By the place of the sentence."""
        self.ranking: list[Ranked] = []
        self.readings: list[tuple[Ranked, Excerpt, Reading]] = []
        self._form, self._names = form_asked(work.question), cache(partial(Names, work.snapshot))

    def answer(self, candidates: Sequence[Candidate]) -> list[Answer]:
        self.rank(candidates)
        if self.work.analyst.question.kind == "yes/no":
            return self.clauses()
        *_, proposals = self.read()
        answers = [self._answer(proposal) for proposal in proposals[: self.settings.top]]
        if self.work.analyst.question.kind != "factoid" and not (answers and answers[0].confidence >= self.effort.lost):
            clause = self.clauses()[0]
            if not answers or clause.confidence > answers[0].confidence:
                answers = [clause, *(answer for answer in answers if answer.text != clause.text)]
        return answers[: self.settings.top]

    def rank(self, candidates: Sequence[Candidate]) -> None:
        first = shortlist(candidates, self.effort)
        logits = self._score(first, worth_enriching(first, self.effort))
        if max(logits) < UNCONVINCED:
            logits += self._score(candidates[len(first) :][: self.effort.further], ())
        self.ranking = rank(candidates[: len(logits)], logits)

    def _score(self, candidates: Sequence[Candidate], enriched: Sequence[Candidate]) -> list[float]:
        work, ranker = self.work, self.effort.ranker
        # The ranker starts on the plain sentences while this thread parses the others.
        jobs = {
            one: work.score(ranker, one.sentence, one.sentence.prose.text) for one in candidates if one not in enriched
        }
        # The first sentence's parse is nearly always needed later, and this thread would only wait.
        analyses = self.analyse([one.sentence for one in (*enriched, work.retrieval.candidates[0])])
        for one, analysis in zip(enriched, analyses, strict=False):
            jobs[one] = work.score(ranker, one.sentence, analysis.enriched.text)
        with work.timed("rank"):
            return [jobs[one].result() for one in candidates]

    def analyse(self, sentences: Sequence[Sentence]) -> list[Analysis]:
        with self.work.timed("parse, resolve and merge"):
            analyses = self.work.analyst.analyse(sentences, self.settings)
        self.analyses.update(zip((sentence.place for sentence in sentences), analyses, strict=True))
        return analyses

    def read(self) -> Iterator[list[Proposal]]:
        """The answers after each round of reading: the likeliest sentences, more if in doubt, and any look-alikes."""
        effort, best = self.effort, self.ranking[0]
        yield (proposals := self._read(self._next_frames(effort.frames, FAINT)))
        confidence = proposals[0].confidence if proposals else 0.0
        if confidence < effort.sure:
            lost = confidence < effort.lost
            frames = self._next_frames(effort.frames, -math.inf if lost else FAINT)
            if lost and best.candidate.features["asks_who"]:  # The name may stand much further back.
                wide = frame(self.work.snapshot, best.candidate.sentence, WIDE)
                if len(wide.text) > len(self.readings[0][1].text) + 100:
                    frames = [(best, wide), *frames[: effort.frames - 1]]
            if frames:
                yield self._read(frames)
        if frames := self._next_frames(MOST_FRAMES - len(self.readings), best.score + RIVAL, alike=True):
            yield self._read(frames)

    def _read(self, frames: Sequence[tuple[Ranked, Excerpt]]) -> list[Proposal]:
        jobs = [self.work.read(self.effort.reader, label(one.candidate.sentence), text) for one, text in frames]
        self.analyse([self.ranking[0].candidate.sentence])
        with self.work.timed("read"):
            self.readings += [(*pair, job.result()) for pair, job in zip(frames, jobs, strict=True)]
        return self._propose()

    def _next_frames(self, most: int, least: float, alike: bool = False) -> list[tuple[Ranked, Excerpt]]:
        """Frames for the best sentences not yet read. With `alike`, only those worded much as the best one is."""
        frames = [(one, excerpt) for one, excerpt, _ in self.readings]
        for one in self.ranking:
            sentence = one.candidate.sentence
            if len(frames) >= len(self.readings) + most or (frames and one.score < least):
                break
            if alike and not _are_alike(sentence, self.ranking[0].candidate.sentence):
                continue
            if all(sentence.place != seen.place for _, excerpt in frames for seen in excerpt.sentences):
                frames.append((one, frame(self.work.snapshot, sentence, NARROW)))
        return frames[len(self.readings) :]

    def _propose(self) -> list[Proposal]:
        """Fuse what has been read. The graph must see the first answer's sentence, as it can deny that answer."""
        while True:
            with self.work.timed("match and fuse"):
                spans = [(*read, span) for read in self.readings for span in read[2].spans]
                sightings = [sighting for span in spans if (sighting := self._sight(*span))]
                proposals = fuse(propose(self.work.question, sightings, self.effort.matches))
            if not proposals or proposals[0].sightings[0].analysis:
                return proposals
            found = proposals[0].sightings[0].found
            self.analyse([found.excerpt.sentences[found.evidence]])

    def _sight(self, target: Ranked, excerpt: Excerpt, reading: Reading, span: Span) -> Sighting | None:
        found = Found(excerpt, span.start, span.end, excerpt.number_at(span.start))
        if not any(map(str.isalnum, found.text)):
            return None
        found = replace(found, evidence=self._evidence(found, parse=span is reading.spans[0] and span.logit > 0))
        sentence = excerpt.sentences[found.evidence]
        is_pronoun = found.text.lower() in PLAIN_WORDS and not found.text[1:].isupper()
        if is_pronoun and span is reading.spans[0]:
            self.analyse([sentence])
        if analysis := self.analyses.get(sentence.place):
            found = _named(found.seen_in(analysis.excerpt, analysis.enriched.links) or found)
        if is_pronoun and found.text.lower() in PLAIN_WORDS:
            return None
        if self._form:
            found = self._names(excerpt).in_form(found, self._form)
        return Sighting(found, span.logit, reading.total, target, self._ranked(sentence), analysis)

    def _evidence(self, found: Found, parse: bool) -> int:
        """The span's own sentence, or a later one that is closer to the question and refers back to the span."""
        ranked = [self._ranked(sentence) for sentence in found.excerpt.sentences]
        cover = [one.candidate.features["sentence_cover"] if one else 0.0 for one in ranked]
        for number in sorted(range(found.evidence + 1, len(ranked)), key=lambda number: -cover[number]):
            later = ranked[number]
            if not later or cover[number] <= cover[found.evidence] or not may_hold_anaphor(later.candidate):
                continue
            if parse and later.score >= FAINT:
                self.analyse([later.candidate.sentence])
            analysis = self.analyses.get(later.candidate.sentence.place)
            if analysis and (seen := found.seen_in(analysis.excerpt)):
                ends = (link.antecedent for link in analysis.enriched.links)
                if any(end and end.start < seen.end and seen.start < end.end for end in ends):
                    return number
            # The reader follows links that the resolver misses.
            if not cover[found.evidence] and found.text[0].isupper():
                return number
        return found.evidence

    def _ranked(self, sentence: Sentence) -> Ranked | None:
        return next((one for one in self.ranking if one.candidate.sentence.place == sentence.place), None)

    def _answer(self, proposal: Proposal) -> Answer:
        """An answer with every place that the reader believed, and unread sentences that say the same."""
        best, *others = proposal.sightings
        places = [best.found, *(one.found for one in others if one.logit > min(best.logit - 3, 0))]
        evidence = best.found.excerpt.sentences[best.found.evidence]
        for candidate in self.work.retrieval.candidates:
            start = candidate.sentence.prose.text.find(best.found.text)
            if start >= 0 and candidate.sentence.prose.text == evidence.prose.text:
                places.append(Found(Excerpt([candidate.sentence], 0), start, start + len(best.found.text), 0))
        return make_answer(places, proposal.confidence)

    def clauses(self) -> list[Answer]:
        """What bears on a why, how or yes/no question in each of the best sentences."""
        best = [one for one in self.ranking[: min(self.settings.top, 3)] if one.score >= FAINT] or self.ranking[:1]
        same: dict[str, tuple[float, list[Found]]] = {}
        for one, analysis in zip(best, self.analyse([one.candidate.sentence for one in best]), strict=True):
            confidence, clause = probability("sentence-confidence", describe_sentence(one, analysis)), analysis.clause()
            same.setdefault(clause.text, (confidence, []))[1].append(clause)
        return sorted((make_answer(places, sure) for sure, places in same.values()), key=lambda one: -one.confidence)


def _named(found: Found) -> Found:
    """The antecedent, if the span is a pronoun or a description that stands for a name."""
    for link in found.links:
        covers = link.anaphor.start <= found.start <= link.anaphor.head < found.end <= link.anaphor.end
        if (
            covers
            and (name := link.antecedent)
            and (link.kind == "pronoun" or _is_named_description(link.kind, found, name.text))
        ):
            return replace(found, start=name.start, end=name.end)
    return found


def _is_named_description(kind: str, found: Found, antecedent: str) -> bool:
    return kind == "description" and found.text[1:].islower() and antecedent.split()[-1][0].isupper()


def _are_alike(one: Sentence, other: Sentence) -> bool:
    ours, theirs = set(one.prose.text.split()), set(other.prose.text.split())
    return len(ours & theirs) >= 0.5 * len(ours | theirs)
