"""The `paper` preset: sentences are ranked by their match, and the phrase bound to the open variable is the answer."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from coref.errors import AnaphoraError
from qa.answering.analysis import Analysis, Analyst
from qa.answering.citing import Found, answer_key, make_answer
from qa.answering.fusion import CONTRADICTED
from qa.answering.results import Answer
from qa.answering.retrieve import Candidate
from qa.answering.scorer import WEIGHTS, Scorer, columns, log_softmax, read_scorer
from qa.answering.settings import Settings
from qa.semantics.phrases import Filler

CANDIDATES = 20
READ = 10
"""How many of the best sentences answers are taken from."""
BINDINGS = 5
"""How many of a sentence's phrases can become answers."""
CITED = 0.1
"""How likely another place must be, beside an answer's best one, to be cited."""
RETRIEVED = ("passage_share", "passage_cover", "length")
SHIPPED = WEIGHTS / "matcher"


class Weights(NamedTuple):
    binding: Scorer
    sentence: Scorer
    confidence: Scorer


@dataclass(frozen=True, slots=True)
class Matched:
    candidate: Candidate
    analysis: Analysis
    score: float
    """The log of the probability that this is the candidate that answers."""


class Offer(NamedTuple):
    found: Found
    score: float
    """The log of the probability that this place answers."""
    source: Matched


class Proposal(NamedTuple):
    """One distinct answer."""

    places: list[Found]
    features: dict[str, float]


def answer_by_match(
    analyst: Analyst, candidates: Sequence[Candidate], settings: Settings
) -> tuple[list[Matched], list[Answer]]:
    """The candidates in their new order, and the best answers."""
    candidates = candidates[:CANDIDATES]
    analyses = analyst.analyse([candidate.sentence for candidate in candidates], settings)
    weights = load_weights(settings.weights, settings.features)
    ranking = rank(candidates, analyses, weights.sentence)
    offers = offer(ranking, weights.binding)
    ranking, proposals = _with_antecedents(ranking, offers), propose(offers)[: settings.top]
    if not proposals:
        return ranking, []
    odds = weights.confidence(columns([proposal.features for proposal in proposals]))
    confidences = np.minimum.accumulate(1 / (1 + np.exp(-odds))).tolist()
    return ranking, [make_answer(one.places, sure) for one, sure in zip(proposals, confidences, strict=True)]


@cache
def load_weights(folder: str | None, features: str) -> Weights:
    """Those in a folder that `qa train matcher` wrote, or the shipped ones."""
    source = (Path(folder) if folder else SHIPPED) / features
    try:
        return Weights(*(read_scorer(source / f"{name}.json") for name in Weights._fields))
    except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise AnaphoraError(
            f"Cannot read weights from {source} ({error}). Write them with qa train matcher."
        ) from error


def describe(candidate: Candidate, analysis: Analysis) -> dict[str, float]:
    """What a sentence is ranked by: its match, its length, and how well its passage was retrieved.

    Retrieval's score for the sentence is left out. It counts the words of the sentences before, and would hide what
    resolving anaphors adds, as Watson et al. say of Morton's baseline.
    """
    return {**analysis.match.features, **{name: candidate.features[name] for name in RETRIEVED}}


def rank(candidates: Sequence[Candidate], analyses: Sequence[Analysis], sentence: Scorer) -> list[Matched]:
    if not candidates:
        return []
    scores = log_softmax(sentence(columns(list(map(describe, candidates, analyses)))))
    # After the softmax, so that what a denial loses makes no other sentence likelier.
    scores += [CONTRADICTED * bool(analysis.match.conflict) for analysis in analyses]
    return sorted(map(Matched, candidates, analyses, scores.tolist()), key=lambda one: -one.score)


def bindings(analysis: Analysis, binding: Scorer) -> list[tuple[Found, float]]:
    """The values of the open variable, best first, each with its probability and that of the phrases it overlaps."""
    if analysis.match.question.kind != "factoid":
        return [(analysis.clause(), 1.0)]
    if not analysis.fillers:
        return []
    shares = np.exp(log_softmax(binding(analysis.filler_features)))
    kept: dict[Filler, float] = {}
    for number in np.argsort(-shares, kind="stable"):
        filler = analysis.fillers[number]
        rival = next((other for other in kept if other.start < filler.end and filler.start < other.end), filler)
        kept[rival] = kept.get(rival, 0) + shares[number]
    best = sorted(kept.items(), key=lambda pair: -pair[1])[:BINDINGS]
    return [(analysis.found(filler.start, filler.end), float(share)) for filler, share in best]


def offer(ranking: Sequence[Matched], binding: Scorer) -> list[Offer]:
    """The bindings of the best sentences, the likeliest first."""
    offers = (
        Offer(found, one.score + math.log(share + 1e-12), one)
        for one in ranking[:READ]
        if not one.candidate.sentence.asks
        for found, share in bindings(one.analysis, binding)
    )
    return sorted(offers, key=lambda one: -one.score)


def _with_antecedents(ranking: Sequence[Matched], offers: Sequence[Offer]) -> list[Matched]:
    """A sentence that holds the answer to which a later one refers moves up behind that one."""
    held = {
        found.excerpt.sentences[found.excerpt.number_at(found.start)].place: score for found, score, _ in offers[::-1]
    }
    raised = (replace(one, score=max(one.score, held.get(one.candidate.sentence.place, one.score))) for one in ranking)
    return sorted(raised, key=lambda one: -one.score)


def propose(offers: Sequence[Offer]) -> list[Proposal]:
    """The distinct answers, best first. One that several sentences give has the sum of their probabilities."""
    groups: dict[str, list[Offer]] = {}
    for one in offers:
        groups.setdefault(answer_key(one.found.text), []).append(one)
    proposals = []
    for group in groups.values():
        found, best, source = group[0]
        match, checked = source.analysis.match, source.analysis.check(found)
        features = {
            "probability": float(np.logaddexp.reduce([one.score for one in group])),
            "cover": match.cover,
            "passage_cover": source.candidate.features["passage_cover"],
            **{name: match.features[name] for name in ("largest_gap", "roles", "complete")},
            **{name: checked[name] for name in ("span_fit", "span_fills")},
        }
        proposals.append(Proposal([one.found for one in group if math.exp(one.score - best) >= CITED], features))
    return sorted(proposals, key=lambda proposal: -proposal.features["probability"])
