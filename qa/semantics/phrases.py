"""The phrases of a sentence that could fill an open variable."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from coref.lexicon import word_set
from qa.semantics.graphs import YEAR, entity_type
from qa.semantics.sorts import NUMERIC_ENTITIES

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

NOMINALS = {"NOUN", "PROPN", "NUM"}
PLACES = {"GPE", "LOC", "FAC"}
QUOTES = {'"', "“", "”", "``", "''"}
FORMS = word_set("entity address year number quoted name noun possessed modifier of extended coordination adjective")


class Filler(NamedTuple):
    """A run of tokens. `variable` is that of its head."""

    start: int
    end: int
    variable: int
    form: str
    entity: str


def fillers(sentence: Span) -> list[Filler]:
    """Each stretch once, under the first form that gives it. None is a bare pronoun."""
    doc = sentence.doc
    found: dict[tuple[int, int], Filler] = {}
    entities = list(sentence.ents)
    for start, end, form in (*_entities(entities), *_quoted(sentence), *_phrases(sentence)):
        while start < end and (doc[start].is_punct or doc[start].is_space or doc[start].lower_ in ("the", "a", "an")):
            start += 1
        while start < end and (doc[end - 1].is_punct or doc[end - 1].is_space or doc[end - 1].tag_ == "POS"):
            if doc[end - 1].text == "%":
                break
            end -= 1
        if start < end and (start, end) not in found:
            span = doc[start:end]
            if not all(token.pos_ in ("PRON", "DET") for token in span) and _is_balanced(span.text):
                found[start, end] = as_filler(span, form)
    return list(found.values())


def _is_balanced(text: str) -> bool:
    return text.count('"') % 2 == 0 and all(text.count(a) == text.count(b) for a, b in ("()", "[]", "“”"))


def as_filler(span: Span, form: str) -> Filler:
    head = span.root
    if head.pos_ == "ADP":
        head = next((child for child in head.rights if child.i < span.end), head)
    return Filler(span.start, span.end, head.i, form, "WORK_OF_ART" if form == "quoted" else entity_type(head))


def _entities(entities: list[Span]) -> Iterator[tuple[int, int, str]]:
    for entity, following in zip(entities, [*entities[1:], None], strict=False):
        doc = entity.doc
        # The recogniser leaves the sign out of "$5 million".
        yield entity.start - (entity.start > 0 and doc[entity.start - 1].is_currency), entity.end, "entity"
        if following and {entity.label_, following.label_} <= PLACES and doc[entity.end : following.start].text == ",":
            yield entity.start, following.end, "address"
        if entity.label_ in NUMERIC_ENTITIES and len(entity) > 1:
            for token in entity:
                if token.like_num and token.dep_ != "compound":
                    first = min((left.i for left in token.lefts if left.dep_ == "compound"), default=token.i)
                    yield first, token.i + 1, "year" if YEAR.fullmatch(token.text) else "number"


def _quoted(sentence: Span) -> Iterator[tuple[int, int, str]]:
    marks = [token.i for token in sentence if token.text in QUOTES]
    return ((start + 1, end, "quoted") for start, end in zip(marks[::2], marks[1::2], strict=False))


def _phrases(sentence: Span) -> Iterator[tuple[int, int, str]]:
    for token in sentence:
        pos, dep = token.pos_, token.dep_
        if pos in NOMINALS and dep not in ("compound", "quantmod"):
            yield from _noun_phrases(token)
        elif dep in ("acomp", "oprd"):
            yield token.left_edge.i, token.i + 1, "adjective"


def _noun_phrases(head: Token) -> Iterator[tuple[int, int, str]]:
    doc = head.doc
    start, end = head.left_edge.i, _end_of_base(head)
    inner = max((left.right_edge.i + 1 for left in head.lefts if left.dep_ in ("poss", "det")), default=start)
    name = head.i
    while head.pos_ == "PROPN" and name > inner and doc[name - 1].pos_ == "PROPN":
        name -= 1
    if head.pos_ == "PROPN" and not head.ent_type_:
        yield name, end, "name"
    yield inner, end, "noun"
    yield start, end, "possessed"
    if inner < head.i and head.pos_ == "NOUN":
        yield inner, head.i, "modifier"
    for preposition in (right for right in head.rights if right.dep_ == "prep" and right.i == end):
        form = "of" if preposition.lower_ == "of" else "extended"
        yield from ((inner, _end_of_base(right), form) for right in preposition.rights if right.dep_ == "pobj")
    if head.dep_ != "conj" and (conjuncts := head.conjuncts):
        yield inner, _end_of_base(conjuncts[-1]), "coordination"


def _end_of_base(head: Token) -> int:
    """Where a noun phrase ends without its complements: "Apollo 11" and "May 5, 2001" go on past their heads."""
    return max((right.i for right in head.rights if right.dep_ == "nummod"), default=head.i) + 1
