"""The neural presets: rank the enriched sentences, then read around the best until an answer is clear."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from qa.answering.chains import people
from qa.answering.citing import Found, answer_key, make_answer
from qa.answering.effort import Effort
from qa.answering.excerpts import Excerpt, Sentence
from qa.answering.frames import NARROW, WIDE, frame
from qa.answering.fusion import Proposal, describe_sentence, fuse, probability, propose
from qa.answering.grounding import Grounder
from qa.answering.ranking import FAINT, Ranked, rank, shortlist, worth_enriching
from qa.answering.results import Answer
from qa.answering.retrieve import Candidate, label
from qa.answering.settings import Settings
from qa.answering.work import Analyses, Work
from qa.neural.reader import Reading

RIVAL = -1.0
"""A sentence that ranks within this of the best and is worded like it is read, however clear the answer."""
UNCONVINCED = 0.0
"""The logit that the ranker gives to "none of these"."""
MOST_FRAMES = 10


class NeuralAnswerer:
    def __init__(self, work: Work, settings: Settings, effort: Effort) -> None:
        self.work, self.settings, self.effort = work, settings, effort
        self.analyses = Analyses(work, settings)
        self.ranking: list[Ranked] = []
        self.readings: list[tuple[Ranked, Excerpt, Reading]] = []

    def answer(self, candidates: Sequence[Candidate]) -> list[Answer]:
        self.rank(candidates)
        if self.work.analyst.question.kind == "yes/no":
            return self.clauses()
        *_, proposals = self.read()
        answers = [self._answer(proposal) for proposal in proposals[: self.settings.top + 1]]
        if self.work.analyst.question.kind != "factoid" and not (answers and answers[0].confidence >= self.effort.lost):
            answers = sorted([*answers, *self.clauses()[:1]], key=lambda answer: -answer.confidence)
        # Spans that differ only in markup are the same text in the document.
        distinct: dict[str, Answer] = {}
        for answer in answers:
            distinct.setdefault(answer_key(answer.text), answer)
        return list(distinct.values())[: self.settings.top]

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
        for one, analysis in zip(enriched, self.analyses.of([one.sentence for one in enriched]), strict=True):
            jobs[one] = work.score(ranker, one.sentence, analysis.enriched.text)
        with work.timed("rank"):
            return [jobs[one].result() for one in candidates]

    def read(self) -> Iterator[list[Proposal]]:
        """The answers after each round of reading: the likeliest sentences, more if in doubt, and any look-alikes."""
        effort, best = self.effort, self.ranking[0]
        if people(best.candidate.sentence):
            self.analyses.of([best.candidate.sentence])  # Its frame must hold the name.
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
        self.analyses.of([self.ranking[0].candidate.sentence])  # Nearly always needed, and this thread would wait.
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
                frames.append((one, frame(self.work.snapshot, sentence, NARROW).after(self._antecedents(sentence))))
        return frames[len(self.readings) :]

    def _antecedents(self, sentence: Sentence) -> list[Sentence]:
        """The sentences that hold the people that this one is known to refer to, however far back."""
        if not people(sentence) or not (analysis := self.analyses.known(sentence)):
            return []
        links = (link for link in analysis.enriched.links if link.kind == "pronoun" and link.confidence >= 0.5)
        excerpt = analysis.excerpt
        return [excerpt.sentences[excerpt.number_at(link.antecedent.head)] for link in links if link.antecedent]

    def _propose(self) -> list[Proposal]:
        """Fuse what has been read. The graph must see the first answer's sentence, as it can deny that answer."""
        grounder = Grounder(self.work, self.analyses, self.ranking)
        while True:
            sightings = [sighting for read in self.readings for sighting in grounder.sightings(*read)]
            with self.work.timed("match and fuse"):
                proposals = fuse(propose(self.work.question, sightings, self.effort.matches))
            if not proposals or proposals[0].sightings[0].analysis:
                return proposals
            found = proposals[0].sightings[0].found
            self.analyses.of([found.excerpt.sentences[found.evidence]])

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
        telling = [one for one in self.ranking if not one.candidate.sentence.asks][: min(self.settings.top, 3)]
        best = [one for one in telling if one.score >= FAINT] or telling[:1]
        same: dict[str, tuple[float, list[Found]]] = {}
        for one, analysis in zip(best, self.analyses.of([one.candidate.sentence for one in best]), strict=True):
            confidence, clause = probability("sentence-confidence", describe_sentence(one, analysis)), analysis.clause()
            same.setdefault(clause.text, (confidence, []))[1].append(clause)
        return sorted((make_answer(places, sure) for sure, places in same.values()), key=lambda one: -one.confidence)


def _are_alike(one: Sentence, other: Sentence) -> bool:
    ours, theirs = set(one.prose.text.split()), set(other.prose.text.split())
    return len(ours & theirs) >= 0.5 * len(ours | theirs)
