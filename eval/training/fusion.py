"""Fitting the scorers of the neural presets: retrieval, fusion and confidence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from eval.benchmarks.hiding import Hiding
from eval.training.scorers import Choice, fit, save
from eval.training.sets import Asked
from qa.answering.effort import Effort
from qa.answering.fusion import Proposal, describe_sentence, fuse
from qa.answering.neural import NeuralAnswerer
from qa.answering.retrieve import find_sentences
from qa.answering.scorer import columns, load_scorer
from qa.answering.settings import Settings
from qa.answering.work import Work

HIDDEN_WEIGHT = 0.5
"""How much a question counts once its document is hidden, which is how confidence learns what no answer looks like."""

Features = Mapping[str, float]


class Record(NamedTuple):
    """What the models made of one question."""

    rounds: list[list[tuple[Features, bool]]]
    """The proposals after each round of reading, and whether each is right."""
    sentence: tuple[Features, bool]
    """The best sentence, and whether it holds the answer."""
    weight: float


def fit_retrieval(questions: Iterable[Asked], folder: Path) -> None:
    choices = []
    for _, question, snapshot in questions:
        sentences, found, _ = find_sentences(snapshot, question.text)
        right = [question.is_answered_by(one.passage.origin.id, one.prose.text) for one in sentences]
        choices.append(Choice({name: column.astype("float32") for name, column in found.items()}, right))
    save(fit(choices, list(choices[0].columns), units=8, decay=2e-3), folder / "retrieval.json")


def record(questions: Iterable[Asked]) -> Iterator[Record]:
    """Each question with every round read, and those from nq again with their documents hidden."""
    effort = Effort(sure=2)
    for name, question, whole in questions:
        hidden = [(Hiding(whole, question), HIDDEN_WEIGHT)] if name == "nq" else []
        for snapshot, weight in [(whole, 1.0), *hidden]:
            work = Work(snapshot, question.text, None)
            if not work.retrieval.candidates:
                continue
            answerer = NeuralAnswerer(work, Settings(), effort)
            answerer.rank(work.retrieval.candidates)
            rounds = [
                [(one.features, question.is_right(one.sightings[0].found.text)) for one in proposals]
                for proposals in answerer.read()
            ]
            best = answerer.ranking[0]
            described = describe_sentence(best, answerer.analyse([best.candidate.sentence])[0])
            yield Record(rounds, (described, question.is_in(best.candidate.sentence.prose.text)), weight)


def fit_fusion(records: Sequence[Record], folder: Path) -> None:
    """Write the scorers. They are read back from the package, so `folder` is its `weights`."""
    states = [(rows, one.weight / len(one.rounds)) for one in records for rows in one.rounds if rows]
    choices = [_choice(rows, weight) for rows, weight in states]
    features = [name for name in choices[0].columns if name != "share"]
    save(fit(choices, features, units=6, decay=8e-3), folder / "answer-fusion.json")
    load_scorer.cache_clear()
    firsts = []
    for rows, weight in states:
        first = fuse([Proposal([], {**row, "right": right}) for row, right in rows])[0].features
        firsts.append(_choice([(first, bool(first["right"]))], weight))
    save(fit(firsts, [*features, "share"], units=0, decay=8e-3, abstains=True), folder / "answer-confidence.json")
    sentences = [_choice([one.sentence], one.weight) for one in records]
    scorer = fit(sentences, list(sentences[0].columns), units=0, decay=8e-3, abstains=True)
    save(scorer, folder / "sentence-confidence.json")
    load_scorer.cache_clear()


def _choice(rows: Sequence[tuple[Features, bool]], weight: float) -> Choice:
    return Choice(columns([features for features, _ in rows]), [right for _, right in rows], weight)
