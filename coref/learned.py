"""The probabilistic resolver that Watson, Preiss and Briscoe leave as future work, after Ge, Hale and Charniak."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

import numpy as np
from safetensors.numpy import load_file

from coref import filters, network
from coref.discourse import Choice, Choices, Discourse
from coref.features import features
from coref.resolvers import WEIGHTS

LEAST = 0.05
"""A pronoun with no entity as probable as this has no antecedent."""

_NEGLIGIBLE = 0.005
_BATCH = 64


@cache
def load_weights(name: str) -> dict[str, np.ndarray]:
    return {key: value.astype(np.float32) for key, value in load_file(WEIGHTS / f"{name}.safetensors").items()}


def options(discourse: Discourse) -> np.ndarray:
    """Which candidates each pronoun has. The last option, no antecedent, is always open."""
    return np.column_stack([filters.bound(discourse, discourse.present), np.ones(len(discourse.pronouns), bool)])


def probabilities(
    weights: Mapping[str, np.ndarray], active: np.ndarray, present: np.ndarray, context: np.ndarray | float = 0
) -> np.ndarray:
    """For some pronouns, the probability of each option."""
    inputs = np.zeros((*present.shape, len(weights["inputs"])), np.float32)
    np.put_along_axis(inputs, active, 1, axis=-1)
    scores = np.where(present, network.score(weights, inputs, context), -np.inf)
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


def most_probable(discourse: Discourse, chances: np.ndarray) -> Choices:
    """Each pronoun's likeliest entity, summed over its phrases and over every chain of pronouns that leads to one."""
    reached: dict[int, dict[int, float]] = {}
    choices: Choices = {}
    for number, candidates, row in zip(discourse.pronouns, discourse.candidates, chances[:, :-1], strict=True):
        phrases: defaultdict[int, float] = defaultdict(float)
        kept = row > _NEGLIGIBLE
        for candidate, chance in zip(candidates[kept].tolist(), row[kept].tolist(), strict=True):
            alias = discourse.aliases[candidate]
            if alias in choices or (alias == candidate and alias in reached):
                for phrase, onward in reached[alias].items():
                    phrases[phrase] += chance * onward
            else:
                phrases[discourse.referent(candidate, choices).antecedent] += chance
        # Doubts whether a chain has any antecedent are not independent, so they must not multiply in full.
        doubt = sum(phrases.values()) ** 0.5
        reached[number] = {phrase: chance / doubt for phrase, chance in phrases.items() if chance > _NEGLIGIBLE}
        entities: defaultdict[int, float] = defaultdict(float)
        for phrase, chance in phrases.items():
            entities[discourse.entities[phrase]] += chance
        ranked = [(entities[discourse.entities[phrase]], chance, phrase) for phrase, chance in phrases.items()]
        total, _, best = max(ranked, default=(0, 0, 0))
        if total >= LEAST:
            choices[number] = Choice(best, min(total, 1.0))
    return choices


def choose(discourse: Discourse) -> Choices:
    weights, (active, _), present = load_weights("learned"), features(discourse), options(discourse)
    batches = (slice(row, row + _BATCH) for row in range(0, len(present), _BATCH))
    return most_probable(
        discourse, np.vstack([probabilities(weights, active[rows], present[rows]) for rows in batches])
    )
