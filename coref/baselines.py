"""The two baselines of Orăsan, Evans and Mitkov. They choose among the candidates that MARS scores."""

import numpy as np

from coref.discourse import Choices, Discourse
from coref.mars import bridge

SEED = 0


def most_recent(discourse: Discourse) -> Choices:
    return bridge(discourse, np.zeros(discourse.candidates.shape))


def at_random(discourse: Discourse) -> Choices:
    """The same document always gets the same choices."""
    return bridge(discourse, np.random.default_rng(SEED).random(discourse.candidates.shape))
