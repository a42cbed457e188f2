"""What the reader is shown for a sentence: the original text around it, never a rewritten one."""

from __future__ import annotations

from coref.rewrite import may_hold_pronoun
from qa.answering.excerpts import Excerpt, Sentence
from qa.store.protocol import Snapshot

NARROW, WIDE = 600, 1500
"""Sizes, in characters."""
CRAMPED = 300
"""A frame that is still smaller than this goes on into the next paragraph."""


def frame(snapshot: Snapshot, sentence: Sentence, size: int = NARROW) -> Excerpt:
    """The sentence with as many neighbours as fit, two before it for each one after it."""
    if sentence.passage.kind == "row":
        size = 0  # The cells of other rows only mislead.
    around = Excerpt.around(snapshot, sentence, size // 150, size // 300)
    sentences, edges, used = around.sentences, {-1: around.target, 1: around.target}, len(sentence.prose.text)
    for step in (-1, -1, 1) * (size // 300):
        edge = edges[step]
        if not 0 <= edge + step < len(sentences):
            continue
        neighbour = sentences[edge + step]
        # An antecedent is worth more room, and a step into the paragraph before.
        sought = step < 0 and edge >= around.target - 1 and may_hold_pronoun(sentence.prose.text)
        crosses = neighbour.passage.number != sentences[edge].passage.number
        # A heading, or a line of notes, has no full stop to keep it apart from what follows.
        runs_on = sentences[min(edge, edge + step)].prose.text[-1].isalnum()
        if crosses and not sought and (runs_on or (used >= CRAMPED and size == NARROW)):
            continue
        if used + len(neighbour.prose.text) <= size * (1.4 if sought else 1):
            edges[step] += step
            used += len(neighbour.prose.text)
    return Excerpt(sentences[edges[-1] : edges[1] + 1], around.target - edges[-1])
