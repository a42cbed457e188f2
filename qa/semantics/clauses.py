"""The part of a sentence that bears on a why, how or yes/no question."""

from __future__ import annotations

from typing import TYPE_CHECKING

from qa.semantics.matching import Match

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

OPENERS = {
    "why": ("because", "due to", "owing to", "thanks to", "as a result of", "in order", "so that", "so as"),
    "how": ("by", "through", "via", "using", "with"),
}


def bearing_clause(match: Match, sentence: Span) -> Span:
    """The reason or the means, if the sentence marks one for what was asked, and otherwise all of it."""
    question = match.question
    main = match.pairs[question.main].variable if question.main in match.pairs else None
    for token in sentence if question.kind in OPENERS else ():
        if token.dep_ in ("advcl", "prep", "acomp", "amod") and (question.kind == "why" or token.head.i == main):
            clause = sentence.doc[token.left_edge.i : token.right_edge.i + 1]
            is_new = main not in range(clause.start, clause.end)
            if is_new and len(clause) > 1 and _is_marked(token, clause, question.kind, main):
                return clause[:-1] if clause[-1].is_punct and not clause[-1].is_right_punct else clause
    return sentence


def _is_marked(head: Token, clause: Span, kind: str, main: int | None) -> bool:
    text = f"{clause.text.lower()} "
    if kind == "why" and text.startswith("to "):
        return head.dep_ == "advcl" and head.head.i == main
    if text.startswith("since "):
        return kind == "why" and head.dep_ == "advcl"
    return text.startswith(tuple(f"{opener} " for opener in OPENERS[kind]))
