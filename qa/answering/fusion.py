"""Weighing all the evidence for each answer: retrieval, ranker, reader, graph match and agreement between passages."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from qa.answering.analysis import SPAN_FEATURES, Analysis
from qa.answering.citing import Found, answer_key
from qa.answering.ranking import Ranked
from qa.answering.retrieve import ASKS
from qa.answering.scorer import columns, load_scorer, log_softmax
from qa.store.terms import terms

LEXICAL = (
    "sentence_cover",
    "titled_cover",
    "window_cover",
    "passage_cover",
    "passage_share_behind",
    "passage_pairs",
    "passage_terms_held",
    "title_cover",
    "title_asked",
    "has_title",
    "question_length",
    "rarest_missing",
    "other_year",
)
MATCHED = (
    "predicates",
    "merged",
    "names_missing",
    "largest_gap",
    "roles",
    "connections",
    "main_predicate",
    "open_role",
)
CONTRADICTED = -6.0
"""What is added to the log odds of an answer whose sentence denies, or turns round, what was asked."""
REPEATED = -3.0
"""Likewise for one that the question itself holds. Both are too rare in the train sets to be fitted."""

_CHOICE = re.compile(r"\b(or|between|vs|versus)\b", re.IGNORECASE)
_DATE = re.compile(r"\b[12]\d{3}|centur|\b(BC|AD|Jan|Feb|Mar|Apr|May|June|July|Aug|Sep|Oct|Nov|Dec)")
_NUMBER = re.compile(r"\d|\b(one|two|three|four|five|six|seven|eight|nine|ten|half|hundred)|teen|ty\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Sighting:
    """A span that the reader saw in one frame."""

    found: Found
    logit: float
    frame_logit: float
    """Of all the frame's spans together."""
    target: Ranked
    """The sentence that the frame was made for."""
    evidence: Ranked | None
    """The sentence that the span answers through, if that was ranked."""
    analysis: Analysis | None
    """Of that sentence, if it was parsed."""
    denied: bool
    """Whether a sentence near it says that what was asked did not happen."""

    @property
    def strength(self) -> float:
        return self.logit + 0.8 * self.target.score


@dataclass(frozen=True, slots=True)
class Proposal:
    """One distinct answer."""

    sightings: list[Sighting]
    """Best first."""
    features: dict[str, float]
    confidence: float = 0.0


def describe_sentence(ranked: Ranked, analysis: Analysis | None) -> dict[str, float]:
    matched = analysis.match.features if analysis else {}
    return {
        "ranker": ranked.logit,
        "ranked": ranked.score,
        "retrieved": ranked.candidate.score,
        **{name: ranked.candidate.features[name] for name in LEXICAL},
        **{f"match_{name}": matched.get(name, math.nan) for name in MATCHED},
    }


def propose(question: str, sightings: Sequence[Sighting], matches: bool) -> list[Proposal]:
    """The distinct answers, each with its features, in no telling order."""
    groups: dict[str, list[Sighting]] = {}
    for sighting in sorted(sightings, key=lambda one: -one.strength):
        groups.setdefault(answer_key(sighting.found.text), []).append(sighting)
    if not groups:
        return []
    pooled = log_softmax(np.array([np.logaddexp.reduce([one.strength for one in same]) for same in groups.values()]))
    words = [set(key.split()) for key in groups]
    akin = np.array([[ours <= theirs or theirs <= ours for theirs in words] for ours in words]) @ np.exp(pooled)
    asked, asks = set(terms(question)), {name: bool(pattern.search(question)) for name, pattern in ASKS.items()}
    return [
        Proposal(
            same,
            {**_describe(same, matches), **_shape(same[0].found.text, question, asked, asks), "pooled": p, "akin": a},
        )
        for same, p, a in zip(groups.values(), pooled.tolist(), akin.tolist(), strict=True)
    ]


def _describe(same: Sequence[Sighting], matches: bool) -> dict[str, float]:
    best = same[0]
    analysis = best.analysis if matches else None
    return {
        **describe_sentence(best.target, analysis),
        **(analysis.check(best.found) if analysis else dict.fromkeys(SPAN_FEATURES, math.nan)),
        **({"span_barred": 1.0} if analysis and best.denied else {}),
        "reader": best.logit,
        "reader_odds": min(max(best.logit, -4), 4),
        "reader_share": best.logit - best.frame_logit,
        "reader_probability": math.exp(best.logit - np.logaddexp(best.frame_logit, 0)),
        "frame": best.frame_logit,
        "frames": len({one.target for one in same}),
        "evidence_ranked": best.evidence.score if best.evidence else -8.0,
        "evidence_ranker": best.evidence.logit if best.evidence else math.nan,
        "in_target": best.evidence is best.target,
    }


def _shape(text: str, question: str, asked: set[str], asks: Mapping[str, bool]) -> dict[str, float]:
    own, words = terms(text), text.split()
    is_name = sum(word[0].isupper() for word in words) / len(words)
    return {
        "words": math.log(len(words)),
        "long": len(text) > 50,
        "echo": sum(term in asked for term in own) / len(own) if own else 1.0,
        "only_echo": asked.issuperset(own),
        "repeats": f" {answer_key(text)} " in f" {answer_key(question)} " and not _CHOICE.search(question),
        "broken": text.count("(") != text.count(")") or not (text[0].isalnum() or text[0] in '$£€"“'),
        "listed": "," in text or " and " in text,
        "name_fits": is_name - 0.5 if asks["asks_who"] or asks["asks_where"] else 0.0,
        "date_fits": bool(_DATE.search(text)) - 0.5 if asks["asks_when"] else 0.0,
        "number_fits": bool(_NUMBER.search(text)) - 0.5 if asks["asks_amount"] else 0.0,
    }


def fuse(proposals: Sequence[Proposal]) -> list[Proposal]:
    """The proposals in order. The first one's confidence is calibrated, and the others' are in proportion to it."""
    if not proposals:
        return []
    penalties = np.array([CONTRADICTED * (proposal.features["span_barred"] == 1) for proposal in proposals])
    shares = log_softmax(load_scorer("answer-fusion")(columns([one.features for one in proposals])))
    scores = shares + penalties  # After the softmax, so that what a denial loses makes no other answer surer.
    best = int(scores.argmax())
    # Sources that disagree are no reason to doubt that each says what it says, so a rival's pull is bounded.
    rows = [{**one.features, "share": max(math.exp(share), 0.5)} for one, share in zip(proposals, shares, strict=True)]
    confidence = probability("answer-confidence", rows[best], penalties[best] + REPEATED * rows[best]["repeats"])
    return [
        Proposal(proposals[n].sightings, rows[n], confidence * math.exp(scores[n] - scores[best]))
        for n in np.argsort(-scores, kind="stable")
    ]


def probability(scorer: str, features: Mapping[str, float], shift: float = 0.0) -> float:
    return 1 / (1 + math.exp(-load_scorer(scorer)(columns([features]))[0] - shift))
