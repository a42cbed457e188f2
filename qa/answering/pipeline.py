"""The way of a question, from a snapshot of an index to its result."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from functools import cache
from typing import NamedTuple

from threadpoolctl import ThreadpoolController

from coref.parser import load_parser, parser_source
from qa.answering.analysis import Analysis
from qa.answering.citing import rank_sentence
from qa.answering.effort import EFFORTS, Effort
from qa.answering.excerpts import Excerpt, Sentence
from qa.answering.neural import NeuralAnswerer
from qa.answering.paper import answer_by_match
from qa.answering.results import Answer, Explanation, RankedSentence, Result, ShownCandidate
from qa.answering.retrieve import Candidate
from qa.answering.settings import Settings, check_question
from qa.answering.windows import INDEXED, shared_resolver
from qa.answering.work import Work
from qa.neural.runtime import start_loading
from qa.semantics.strategies import STRATEGIES
from qa.store.protocol import Snapshot

SENTENCES = 5
BORNE_OUT = 5.0
"""What a certain answer adds to the score of its sentence."""


class _Placed(NamedTuple):
    """A sentence in the final ranking."""

    candidate: Candidate
    analysis: Analysis | None
    score: float
    scores: dict[str, float]


class Inquiry:
    """One question over one state of an index. Answering it again under other settings repeats no work."""

    def __init__(self, snapshot: Snapshot, question: str, within: str | None = None) -> None:
        check_question(question)
        self._question = question
        self._work = Work(snapshot, question, within)

    def answer(self, settings: Settings, explain: bool = False, effort: Effort | None = None) -> Result:
        """`effort` takes the place of a neural preset's own, for ablations."""
        warm_up(settings, effort)
        started, work, effort = time.perf_counter(), self._work, effort or EFFORTS.get(settings.preset)
        with _one_blas_thread():
            candidates = work.retrieval.candidates
            if not candidates:
                return Result(self._question, False, time.perf_counter() - started, (), ())
            if effort:
                ranking, answers = self._rank_and_read(candidates, settings, effort)
            else:
                ranking, answers = self._match(candidates, settings)
            sentences = tuple(self._sentence(one, settings) for one in ranking[:SENTENCES])
            seconds = time.perf_counter() - started
            return Result(
                question=self._question,
                answered=bool(answers) and answers[0].confidence >= settings.threshold,
                seconds=round(seconds, 4),
                answers=tuple(answers),
                sentences=sentences,
                explanation=self._explain(ranking[:SENTENCES], settings) if explain else None,
                stages={
                    "retrieved": _listed(one.sentence for one in candidates),
                    "ranked": _listed(one.candidate.sentence for one in ranking),
                },
            )

    def _rank_and_read(
        self, candidates: Sequence[Candidate], settings: Settings, effort: Effort
    ) -> tuple[list[_Placed], list[Answer]]:
        answerer = NeuralAnswerer(self._work, settings, effort)
        answers = answerer.answer(candidates)
        borne = {(one.key, one.sentence_start): one.confidence for one in reversed(answers)}
        ranking = []
        for one in answerer.ranking:
            place, analysis = one.candidate.sentence.place, answerer.analyses.known(one.candidate.sentence)
            scores = {"ranker": one.logit} | ({"reader and fusion": borne[place]} if place in borne else {})
            ranking.append(_Placed(one.candidate, analysis, one.score + BORNE_OUT * borne.get(place, 0), scores))
        ranking.sort(key=lambda one: -one.score)
        unranked = candidates[len(ranking) : SENTENCES]
        return ranking + [_Placed(one, None, ranking[-1].score + one.score, {}) for one in unranked], answers

    def _match(self, candidates: Sequence[Candidate], settings: Settings) -> tuple[list[_Placed], list[Answer]]:
        with self._work.timed("parse, resolve, merge and match"):
            ranking, answers = answer_by_match(self._work.analyst, candidates, settings)
        return [_Placed(one.candidate, one.analysis, one.score, {}) for one in ranking], answers

    def _sentence(self, one: _Placed, settings: Settings) -> RankedSentence:
        if one.analysis:
            submitted = self._work.analyst.submitted(one.analysis, settings)
            return rank_sentence(one.analysis.excerpt, one.score, submitted, one.analysis.enriched.links)
        around = STRATEGIES[settings.strategy].around
        excerpt = Excerpt.around(self._work.snapshot, one.candidate.sentence, around, around)
        return rank_sentence(excerpt, one.score, excerpt.text)

    def _explain(self, ranking: Sequence[_Placed], settings: Settings) -> Explanation:
        analyst, shown = self._work.analyst, []
        for one, analysis in zip(
            ranking, analyst.analyse([one.candidate.sentence for one in ranking], settings), strict=True
        ):
            matched = {f"match of {name}": analysis.match.features[name] for name in ("predicates", "roles")}
            scores = {"retrieval": one.candidate.score, **matched, **one.scores, "in all": one.score}
            shown.append(
                ShownCandidate(self._sentence(one._replace(analysis=analysis), settings), analysis.shown(), scores)
            )
        return Explanation(analyst.question.sort, analyst.shown(), tuple(shown), dict(self._work.seconds))


def warm_up(settings: Settings, effort: Effort | None = None) -> None:
    """Load what these settings need, fetching it on first use. The encoders load while the parser does."""
    effort = effort or EFFORTS.get(settings.preset)
    parser_source()
    loading = [start_loading(model) for model in (effort.ranker, effort.reader) if model] if effort else []
    if settings.resolver != INDEXED:
        shared_resolver(settings.resolver, settings.window)
    load_parser()
    for model in loading:
        model.result()


def _one_blas_thread() -> AbstractContextManager[object]:
    """The parser's matrices are small, and more threads for them would only take cores from the encoders."""
    return _thread_pools().limit(limits=1, user_api="blas")


_thread_pools = cache(ThreadpoolController)


def _listed(sentences: Iterable[Sentence]) -> tuple[tuple[str, str], ...]:
    return tuple((sentence.passage.origin.id, sentence.prose.text) for sentence in sentences)
