"""Where the sentences of a stretch of prose start and end."""

from __future__ import annotations

import sentencex

LONGEST = 1000
"""The most characters in a sentence. Longer ones are cut at a clause or word."""
_WINDOW = 20 * LONGEST

Span = tuple[int, int]


def sentence_spans(text: str, base: int = 0) -> list[Span]:
    """The offsets of the sentences in a text without line breaks, counted from `base`."""
    spans: list[Span] = []
    position = 0
    while position < len(text):
        pieces = sentencex.segment("en", text[position : position + _WINDOW]) or [text[position : position + _WINDOW]]
        if len(pieces) > 1 and position + _WINDOW < len(text):
            pieces.pop()
        for piece in pieces:
            if sentence := piece.strip():
                start = base + position + piece.index(sentence[0])
                spans += [(start, start + len(sentence))] if len(sentence) <= LONGEST else _capped(sentence, start)
            position += len(piece)
    return spans


def _capped(sentence: str, base: int) -> list[Span]:
    spans, start = [], 0
    while start < len(sentence):
        end = start + LONGEST
        if end < len(sentence):
            cuts = (sentence.rfind(mark, start + LONGEST // 2, end) + len(mark) for mark in (". ", "; ", ", ", " "))
            end = next((cut for cut in cuts if cut > start + 1), end)
        if piece := sentence[start:end].strip():
            first = base + sentence.index(piece[0], start)
            spans.append((first, first + len(piece)))
        start = end
    return spans
