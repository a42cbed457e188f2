"""Grammatical text with antecedents in place of pronouns: "her lab" becomes "Curie's lab"."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from coref.lexicon import PERSON_QUANTIFIERS, PRONOUNS, REFLEXIVES, THEY, THING_QUANTIFIERS, word_set
from coref.links import Link, Mention

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

LEAST_CONFIDENCE = 0.2
"""A pronoun whose link is less likely than this stays as it is."""

_PRONOUN = re.compile(rf"\b(?:{'|'.join(PRONOUNS)})\b", re.IGNORECASE)
_BINDERS = PERSON_QUANTIFIERS | THING_QUANTIFIERS | word_set("every each no any")
"""Repeating one of these changes the meaning: "Everyone did their best"."""
_CLITICS = {"'re": "are", "'ve": "have", "'ll": "will", "'s": "is", "'d": "would"}
_PERFECT_CLITICS = {"'s": "has", "'d": "had"}
_SINGULAR_VERBS = {"are": "is", "were": "was", "have": "has"}


class Replacement(NamedTuple):
    start: int
    end: int
    text: str


def may_hold_pronoun(text: str) -> bool:
    """Whether raw text has a word that can be a third-person pronoun. If not, it need not be parsed for them."""
    return _PRONOUN.search(text) is not None


def rewrite(stretch: Doc | Span, links: Iterable[Link]) -> str:
    """The text of a document, or of a span such as a sentence, with its pronouns replaced."""
    span = stretch[:]
    if not len(span):
        return ""
    return replace(span.text_with_ws, replacements(span, links), span.start_char).removesuffix(
        span[-1].whitespace_ if span.doc is not stretch else ""
    )


def replace(text: str, edits: Iterable[Replacement], start: int = 0) -> str:
    """Apply ordered replacements to a text that stands at `start` among their offsets."""
    pieces, done = [], 0
    for edit in edits:
        pieces += [text[done : edit.start - start], edit.text]
        done = edit.end - start
    return "".join([*pieces, text[done:]])


def replacements(stretch: Doc | Span, links: Iterable[Link]) -> list[Replacement]:
    """The edits that `rewrite` makes, in order. Reflexives stay, as do pronouns bound by a quantifier."""
    span = stretch[:]
    antecedents = {
        link.anaphor.start: link.antecedent
        for link in links
        if link.antecedent and link.kind == "pronoun" and link.confidence >= LEAST_CONFIDENCE
    }
    edits = {
        edit.start: edit
        for token in span
        if token.idx in antecedents and token.lower_ not in REFLEXIVES
        for edit in _edits(token, antecedents)
        if span.start_char <= edit.start < span.end_char
    }
    return sorted(edits.values())


def _edits(pronoun: Token, antecedents: Mapping[int, Mention]) -> Iterator[Replacement]:
    doc, antecedent = pronoun.doc, antecedents[pronoun.idx]
    opening, head = _token_at(doc, antecedent.start), _token_at(doc, antecedent.head)
    if opening.lower_ in _BINDERS:
        return
    text = _noun_phrase(pronoun, antecedents)
    yield _edit(
        pronoun, text[0].upper() + text[1:] if pronoun.text[0].isupper() and text.split()[0].islower() else text
    )
    if pronoun.dep_ not in ("nsubj", "nsubjpass"):
        return
    singular = PRONOUNS.get(pronoun.lower_) == THEY and head.tag_ in ("NN", "NNP") and head.lower_ != "people"
    for verb in _finite_verbs(pronoun.head):
        word = verb.lower_.replace("’", "'")
        clitic = verb.i == pronoun.i + 1 and word in _CLITICS
        if clitic:
            perfect = verb.head.tag_ in ("VBN", "VBD") and _is_active(verb)
            word = (_CLITICS | _PERFECT_CLITICS if perfect else _CLITICS)[word]
        if singular and (verb.tag_ == "VBP" or word in _SINGULAR_VERBS):
            word = _SINGULAR_VERBS.get(word) or _third_person(word)
        if word != verb.lower_.replace("’", "'"):
            yield _edit(verb, f" {word}" if clitic else word.capitalize() if verb.is_title else word)


def _noun_phrase(pronoun: Token, antecedents: Mapping[int, Mention], nested: bool = False) -> str:
    """The antecedent as it reads in the middle of a sentence, in the pronoun's case."""
    antecedent = antecedents[pronoun.idx]
    opening = _token_at(pronoun.doc, antecedent.start)
    text = " ".join(antecedent.text.split())
    rest = text[len(opening) :]
    if opening.idx in antecedents and rest and not nested:
        text = _noun_phrase(opening, antecedents, nested=True) + rest
    elif opening.lower_ in ("a", "an", "another") and opening.dep_ == "det":
        text = ("the other" if opening.lower_ == "another" else "the") + rest
    elif _capital_by_position(opening, text.split()[-1][0].isupper()):
        text = opening.lower_ + rest
    if pronoun.tag_ == "PRP$" or pronoun.lower_ in ("his", "hers", "its", "their", "theirs"):
        plural = _token_at(pronoun.doc, antecedent.end - 1).tag_ in ("NNS", "NNPS")
        return text + ("'" if plural and text.endswith("s") else "'s")
    return text


def _capital_by_position(token: Token, titled: bool) -> bool:
    """`titled` says that its phrase ends in a capitalised word, as a title does."""
    named = token.tag_.startswith("NNP") or (token.ent_type_ not in ("", "CARDINAL", "DATE") and token.lower_ != "the")
    before = token.doc[token.sent.start : token.i]
    opens = not any(word.is_alpha for word in before) and not (titled and before and before[-1].is_quote)
    return opens and token.is_title and not named and token.text != "I"


def _finite_verbs(predicate: Token) -> Iterator[Token]:
    """The verbs that agree with a predicate's subject, those of its conjuncts too."""
    shared = [
        verb for verb in predicate.conjuncts if verb.i > predicate.i and not any("subj" in c.dep_ for c in verb.lefts)
    ]
    for verb in [predicate, *shared]:
        yield next((child for child in verb.lefts if child.dep_ in ("aux", "auxpass")), verb)


def _is_active(auxiliary: Token) -> bool:
    """Whether it makes a perfect. The parser takes most "'s" before a participle for a passive, object or no."""
    verb = auxiliary.head
    has_object = any(child.dep_ == "dobj" for child in verb.rights)
    return verb.i > auxiliary.i and (auxiliary.dep_ == "aux" or has_object or verb.lower_ in ("been", "got", "gone"))


def _third_person(verb: str) -> str:
    if re.search("[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("s", "x", "z", "ch", "sh", "go", "do")) else f"{verb}s"


def _token_at(doc: Doc, offset: int) -> Token:
    return doc[bisect_left(range(len(doc)), offset + 1, key=lambda i: doc[i].idx) - 1]


def _edit(token: Token, text: str) -> Replacement:
    return Replacement(token.idx, token.idx + len(token), text)
