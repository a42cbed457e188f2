"""Following a chain of pronouns back through a document, by its words alone."""

from __future__ import annotations

import re

from coref.lexicon import HUMAN, PRONOUNS
from qa.answering.excerpts import Excerpt, Sentence
from qa.store.protocol import Snapshot

LONGEST = 40
"""How many sentences back a chain of "he" or "she" is followed."""
GAP = 4
"""How many sentences apart two pronouns of one chain can be."""

_PRONOUN = re.compile(rf"\b(?:{'|'.join(PRONOUNS)})\b")


def pronouns(sentence: Sentence) -> set[int]:
    """The agreement classes of its third-person pronouns."""
    return {PRONOUNS[word] for word in _PRONOUN.findall(sentence.prose.text.lower())}


def people(sentence: Sentence) -> set[int]:
    return {kind for kind in pronouns(sentence) if kind & HUMAN}


def introduction(snapshot: Snapshot, sentence: Sentence) -> tuple[Sentence, ...]:
    """Where this sentence's "he" or "she" began: the first sentence of the chain, and the one before it.

    A life story names its subject once and says "she" for a page. Nothing is returned if this sentence is the first.
    """
    if not (sought := people(sentence)):
        return ()
    sentences = Excerpt.around(snapshot, sentence, LONGEST, 0).sentences
    first = len(sentences) - 1
    for number in reversed(range(first)):
        if first - number > GAP:
            break
        if sought & people(sentences[number]):
            first = number
    return () if sentences[first] is sentence else sentences[max(first - 1, 0) : first + 1]
