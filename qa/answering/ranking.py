"""The cross-encoder ranks the candidates, enriched where an anaphor hides something that the question asks about."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from qa.answering.effort import Effort
from qa.answering.retrieve import Candidate

FEWEST = 4
FAINT = np.log(0.02)
"""A sentence less likely than this gets no more work, unless the others give no answer."""
RANKER_WEIGHT, RETRIEVAL_WEIGHT = 0.7, 0.5
LEAST_HIDDEN = 0.1
"""The share of the question's weight that an anaphor must be able to bring in, to be worth a parse."""


@dataclass(frozen=True, slots=True, eq=False)
class Ranked:
    candidate: Candidate
    logit: float
    """The ranker's."""
    score: float
    """The log of the probability that this is the candidate that answers."""


def shortlist(candidates: Sequence[Candidate], effort: Effort) -> Sequence[Candidate]:
    covered = np.cumsum(np.exp([candidate.score for candidate in candidates]))
    return candidates[: int(np.clip(np.searchsorted(covered, effort.coverage) + 1, FEWEST, effort.ranked))]


def may_hold_anaphor(candidate: Candidate) -> bool:
    return bool(candidate.features["holds_pronoun"] or candidate.features["opens_with_anaphor"])


def worth_enriching(candidates: Sequence[Candidate], effort: Effort) -> list[Candidate]:
    """The likely ones with an anaphor, and with words of the question before them that they lack."""

    def hidden(features: dict[str, float]) -> float:
        return max(features["window_cover"], features["lead_cover"]) - features["titled_cover"]

    def rivals_the_best(one: Candidate) -> bool:
        """A sentence elsewhere can have all the question's words, and still be about something else."""
        return one.sentence.passage is not candidates[0].sentence.passage and one.features["window_cover"] > 0.9

    likely = (one for one in candidates if may_hold_anaphor(one) and (one.score >= FAINT or rivals_the_best(one)))
    return [one for one in likely if hidden(one.features) >= LEAST_HIDDEN][: effort.enriched]


def rank(candidates: Sequence[Candidate], logits: Sequence[float]) -> list[Ranked]:
    scores = RANKER_WEIGHT * np.nan_to_num(logits) + RETRIEVAL_WEIGHT * np.array([one.score for one in candidates])
    ranked = map(Ranked, candidates, logits, (scores - np.logaddexp.reduce(scores)).tolist())
    return sorted(ranked, key=lambda one: -one.score)
