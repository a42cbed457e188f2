"""The sorts of answer that a question can expect, and whether a phrase is of one."""

from __future__ import annotations

from coref import wordnet

ANY = "any"
UNKNOWN_FIT = 0.5
MISTYPED_FIT = 0.3
"""Of a name of another type. The recogniser only guesses at a name that it has never seen."""

ENTITIES: dict[str, dict[str, float]] = {
    "person": {"PERSON": 1.0, "ORG": 0.6, "NAME": 0.6},
    "organisation": {"ORG": 1.0, "GPE": 0.4, "NORP": 0.4, "NAME": 0.6},
    "place": {"GPE": 1.0, "LOC": 1.0, "FAC": 1.0, "ORG": 0.4, "NAME": 0.5},
    "time": {"DATE": 1.0, "TIME": 1.0, "EVENT": 0.3, "CARDINAL": 0.2},
    "year": {"DATE": 1.0, "CARDINAL": 0.3},
    "duration": {"DATE": 1.0, "TIME": 1.0, "QUANTITY": 0.7, "CARDINAL": 0.6},
    "count": {"CARDINAL": 1.0, "QUANTITY": 0.7, "MONEY": 0.3, "DATE": 0.3, "PERCENT": 0.3},
    "measure": {"QUANTITY": 1.0, "CARDINAL": 0.7, "MONEY": 0.7, "PERCENT": 0.7, "TIME": 0.3},
    "money": {"MONEY": 1.0, "CARDINAL": 0.5, "QUANTITY": 0.5, "PERCENT": 0.5},
    "percentage": {"PERCENT": 1.0, "CARDINAL": 0.5},
    "work": {"WORK_OF_ART": 1.0, "LAW": 0.7, "NAME": 0.6, "PRODUCT": 0.5},
    "language": {"LANGUAGE": 1.0, "NORP": 1.0},
}
"""For each sort, how well each of spaCy's entity types fits it. NAME is a proper name of no known type."""

NUMERIC = {"year", "duration", "count", "measure", "money", "percentage"}
NUMERIC_ENTITIES = {"CARDINAL", "DATE", "TIME", "QUANTITY", "MONEY", "PERCENT", "ORDINAL"}

_NOUNS = {
    "year": "year",
    "time": "date day month century decade time era season birthday",
    "duration": "age duration lifespan expectancy",
    "count": "number population",
    "measure": "amount height length width depth weight distance speed temperature size area diameter altitude"
    " elevation volume capacity limit mass",
    "money": "cost price salary wage budget revenue income worth fee debt profit value",
    "percentage": "percentage percent proportion fraction rate share",
    "place": "country nation state capital continent planet street airport stadium building headquarters",
    "work": "book novel film movie song album play poem opera show series painting episode",
    "language": "language nationality",
    "organisation": "band group network",
}
_SORT_OF_NOUN = {noun: sort for sort, nouns in _NOUNS.items() for noun in nouns.split()}


def sort_of_noun(noun: str) -> str:
    """What "which <noun>" asks for."""
    commonest = next(iter(wordnet.sorts(noun)), ANY)
    return _SORT_OF_NOUN.get(noun, commonest if commonest in ("person", "organisation", "place") else ANY)


def fit(sort: str, entity: str, noun: str) -> float:
    """From 0 to 1, how well a phrase with this entity type and head noun fits a sort. Everything half fits `any`."""
    if sort == ANY:
        return UNKNOWN_FIT
    if entity:
        return ENTITIES[sort].get(entity, 0.0 if entity in NUMERIC_ENTITIES or clashes(sort, entity) else MISTYPED_FIT)
    return 0.4 if sort not in NUMERIC and sort in wordnet.sorts(noun)[:2] else 0.0


def clashes(sort: str, entity: str) -> bool:
    """Whether a name is offered for a time or an amount, or the reverse. A recogniser seldom mixes those up."""
    return sort != ANY and bool(entity) and (sort == "time" or sort in NUMERIC) != (entity in NUMERIC_ENTITIES)
