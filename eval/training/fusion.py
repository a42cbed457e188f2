"""Fitting the scorers of the neural presets: retrieval, fusion and confidence."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from eval.benchmarks.hiding import Hiding
from eval.judging import Question
from eval.training.near_misses import NearMisses
from eval.training.scorers import Choice, fit, save
from eval.training.sets import Asked, holds_answer, training_questions
from qa.answering.effort import Effort
from qa.answering.frames import frame
from qa.answering.fusion import Proposal, describe_sentence, fuse
from qa.answering.neural import NeuralAnswerer
from qa.answering.retrieve import find_sentences, retrieve
from qa.answering.scorer import WEIGHTS, Scorer, columns, load_scorer
from qa.answering.settings import Settings
from qa.answering.work import Work
from qa.store.protocol import Snapshot

HIDDEN_WEIGHT, NEAR_MISS_WEIGHT = 0.2, 0.6
"""How much the two kinds of question without an answer count. More would refuse more, and understate confidence."""
TRUSTED = (
    *("ranker", "reader", "reader_odds", "reader_share", "share", "passage_cover", "rarest_missing", "other_year"),
    *("words", "long", "name_fits", "date_fits", "number_fits"),
)
"""What confidence is made of: nothing that says how a sentence compares with the rest of its collection."""
TRUSTED_OF_SENTENCE = ("ranker", "passage_cover", "rarest_missing", "other_year", "match_predicates", "match_roles")

Features = Mapping[str, float]


class Record(NamedTuple):
    """What the models made of one question."""

    rounds: Sequence[Sequence[tuple[Features, bool]]]
    """The proposals after each round of reading, and whether each is right."""
    sentence: tuple[Features, bool]
    """The best sentence, and whether it holds the answer."""
    weight: float


def fit_retrieval(questions: Iterable[Asked]) -> None:
    choices = []
    for _, question, snapshot in questions:
        sentences, found, _ = find_sentences(snapshot, question.text)
        right = [holds_answer(question, one) for one in sentences]
        choices.append(Choice({name: column.astype("float32") for name, column in found.items()}, right))
    _ship(fit(choices, list(choices[0].columns), units=8, decay=2e-3), "retrieval")


def record_training(data: Path) -> Iterator[Record]:
    """Each question, a near miss of it if one can be made, and those from nq again with their documents hidden."""
    near_misses = NearMisses([one.question.text for one in training_questions(data, "fusion")], random.Random(0))
    for name, question, snapshot in training_questions(data, "fusion"):
        yield from record(question, snapshot, 1.0)
        if name == "nq":
            yield from record(question, Hiding(snapshot, question), HIDDEN_WEIGHT)
        sentences = (one.sentence for one in retrieve(snapshot, question.text).candidates[:5])
        best = next((one for one in sentences if holds_answer(question, one)), None)
        miss = near_misses.make(question.text, frame(snapshot, best)) if best and name != "quoref" else None
        if miss and miss[0] != question.text:
            yield from record(Question(question.id, miss[0]), snapshot, NEAR_MISS_WEIGHT)


def record(question: Question, snapshot: Snapshot, weight: float) -> Iterator[Record]:
    """With every round read, and nothing if nothing is retrieved."""
    work = Work(snapshot, question.text, None)
    if work.retrieval.candidates:
        answerer = NeuralAnswerer(work, Settings(), Effort(sure=1, lost=1))
        answerer.rank(work.retrieval.candidates)
        rounds = [
            [(one.features, question.is_right(one.sightings[0].found.text)) for one in proposals]
            for proposals in answerer.read()
        ]
        best = answerer.ranking[0]
        described = describe_sentence(best, answerer.analyses.of([best.candidate.sentence])[0])
        yield Record(rounds, (described, question.is_in(best.candidate.sentence.prose.text)), weight)


def fit_fusion(records: Sequence[Record]) -> None:
    """Fit the order of answers, and then the confidence of the one that comes first in it."""
    states = [(rows, one.weight / len(one.rounds)) for one in records for rows in one.rounds if rows]
    choices = [_choice(rows, weight) for rows, weight in states]
    _ship(fit(choices, [name for name in choices[0].columns if name != "share"], 0, 8e-3), "answer-fusion")
    firsts = []
    for rows, weight in states:
        first = fuse([Proposal([], {**row, "right": right}) for row, right in rows])[0].features
        firsts.append(_choice([(first, bool(first["right"]))], weight))
    _ship(fit(firsts, TRUSTED, units=0, decay=2e-3, abstains=True), "answer-confidence")
    sentences = [_choice([one.sentence], one.weight) for one in records]
    _ship(fit(sentences, TRUSTED_OF_SENTENCE, units=0, decay=2e-3, abstains=True), "sentence-confidence")


def _ship(scorer: Scorer, name: str) -> None:
    save(scorer, WEIGHTS / f"{name}.json")
    load_scorer.cache_clear()


def _choice(rows: Sequence[tuple[Features, bool]], weight: float) -> Choice:
    return Choice(columns([features for features, _ in rows]), [right for _, right in rows], weight)
