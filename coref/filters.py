"""Agreement, and Lappin and Leass's (1994) syntactic filter and anaphor binding, on a dependency parse.

Each test takes a pronoun `p` and a noun phrase `n`, as in the paper.
"""

from __future__ import annotations

import numpy as np

from coref.discourse import Discourse, Phrases
from coref.phrases import INDIRECT, MODIFIER, OBLIQUE, POSSESSOR, PREDICATE, PRONOUN, SUBJECT


def agreement(discourse: Discourse, allowed: np.ndarray) -> np.ndarray:
    """The allowed candidates that agree in number and gender or, where there is none, those that do at a pinch."""
    p, n = discourse.pronoun, discourse.candidate
    likely = allowed & (p.likely & n.likely > 0)
    return np.where((likely & (n.head < p.head)).any(1, keepdims=True), likely, allowed & (p.likely & n.possible > 0))


def _argument(n: Phrases) -> np.ndarray:
    return (n.role <= INDIRECT) | (n.role == PREDICATE)


def _coargument(p: Phrases, n: Phrases) -> np.ndarray:
    """Whether `n` is an argument of the verb above `p`, if only an understood one."""
    return (_argument(n) & (n.governor == p.clause)) | ((n.first <= p.subject) & (p.subject <= n.last) & ~_part(n, p))


def _part(n: Phrases, p: Phrases) -> np.ndarray:
    """Whether `n` merely overlaps the subject."""
    return (n.head != p.subject) & (n.role != SUBJECT)


def argument_domain(p: Phrases, n: Phrases) -> np.ndarray:
    """Both are arguments of one head: "She likes her", "Kim seems to want to see him"."""
    return _argument(p) & _coargument(p, n) & ((p.role != SUBJECT) | (n.role != PREDICATE))


def adjunct_domain(p: Phrases, n: Phrases) -> np.ndarray:
    """`p` follows a preposition of the head that `n` is an argument of: "She sat near her"."""
    return (p.role == OBLIQUE) & _coargument(p, n)


def argument_contained(p: Phrases, n: Phrases) -> np.ndarray:
    """`p` is an argument of a head that then contains the full phrase `n`: "He believes that the man is amusing"."""
    return _argument(p) & _contained(p, n)


def np_domain(p: Phrases, n: Phrases) -> np.ndarray:
    """`n` is the determiner of the noun that `p` modifies: "John's portrait of him"."""
    return (p.role == MODIFIER) & (n.role == POSSESSOR) & (n.governor == p.governor)


def determiner_contained(p: Phrases, n: Phrases) -> np.ndarray:
    """`p` is the determiner of a noun that contains `n`: "His portrait of John"."""
    return (p.role == POSSESSOR) & _contained(p, n)


def _contained(p: Phrases, n: Phrases) -> np.ndarray:
    return (n.kind != PRONOUN) & (p.head < n.head) & (n.head <= p.governor_end)


def within(p: Phrases, n: Phrases) -> np.ndarray:
    """`p` is part of `n`: "a picture of it"."""
    return (n.first <= p.head) & (p.head <= n.last)


NON_COREFERENCE = (argument_domain, adjunct_domain, argument_contained, np_domain, determiner_contained, within)


def non_coreferent(p: Phrases, n: Phrases) -> np.ndarray:
    """Whether a filter forbids the pair. Only `within` applies to a reflexive."""
    return np.where(p.reflexive, within(p, n), np.any([test(p, n) for test in NON_COREFERENCE], axis=0))


def binds(p: Phrases, n: Phrases) -> np.ndarray:
    """Whether `n` can bind the reflexive `p`.

    It can from a higher slot of the same head, from the adjunct or NP domain, over a noun that `p` modifies
    ("John found a picture of himself"), and as the phrase that an emphatic reflexive follows.
    """
    emphatic = (p.appositive > 0) & (n.last + 1 == p.head)
    higher_slot = _coargument(p, n) & ((n.role < p.role) | (n.head == p.subject))
    determined = np_domain(p, n)
    nearest = emphatic | determined
    return (p.reflexive > 0) & np.where(nearest.any(-1, keepdims=True), nearest, higher_slot)


def bound(discourse: Discourse, allowed: np.ndarray) -> np.ndarray:
    """The allowed candidates or, for a reflexive that has an agreeing binder among them, only its binders."""
    p, n = discourse.pronoun, discourse.candidate
    binders = allowed & binds(p, n) & (p.likely & n.possible > 0)
    return np.where(binders.any(1, keepdims=True), binders, allowed)
