"""Telling the "it" that stands for no noun phrase: pleonastic, idiomatic, cataphoric or clause-referring.

A logistic regression over cues from the parse, with a few sure patterns beside it.
"""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from coref import lexicon
from coref.lexicon import word_set
from coref.links import Link, Resolver
from coref.resolvers import WEIGHTS
from coref.syntax import SUBJECTS, Syntax

if TYPE_CHECKING:
    from spacy.tokens import Doc

THRESHOLD = 0.7
"""Above a half, because losing a link costs a reader more than a doubtful one does."""

_MODAL_ADJECTIVES = word_set(
    "necessary possible impossible certain likely unlikely important essential good better best useful advisable "
    "convenient sufficient easy easier desirable difficult hard legal illegal clear unclear obvious true common rare "
    "worth safe nice interesting vital crucial evident apparent fair wrong okay ok great natural reasonable"
)
_REPORTING_VERBS = word_set(
    "recommend think believe know anticipate assume expect say report estimate suggest argue hope note announce claim "
    "decide find show reveal agree confirm discover rumor"
)
_RAISING_VERBS = word_set("seem appear mean follow happen turn look sound feel matter occur depend take")
_WEATHER = word_set("rain snow hail drizzle thunder sleet raining snowing sunny cloudy windy foggy rainy stormy")
_TIMES = word_set("time o'clock noon midnight late early dark morning evening night cold hot warm")
_CLASSES = {"modal": _MODAL_ADJECTIVES, "reporting": _REPORTING_VERBS, "raising": _RAISING_VERBS, "time": _TIMES}
_COMPLEMENTS = word_set("acomp attr oprd")
_CLAUSES = word_set("ccomp xcomp csubj advcl relcl acl")


def cues(syntax: Syntax, it: int) -> Iterator[str]:
    """What may bear on whether this "it" is nominal."""
    lower, lemmas, tags, verb = syntax.lower, syntax.lemmas, syntax.tags, syntax.heads[it]
    role, complement = syntax.deps[it], syntax.child(verb, _COMPLEMENTS)
    word = lemmas[verb if complement is None else complement]
    predicate = next((name for name, words in _CLASSES.items() if word in words or lemmas[verb] in words), None)
    frame = f"{role} {predicate or ('verb' if complement is None else tags[complement][:2])}"
    yield from ("bias", f"role {role}", f"frame {frame}", f"verb {role} {lemmas[verb]}", f"word {word}")
    yield from (f"form {syntax.words[it]}", f"tense {tags[verb]}", f"clause {syntax.deps[verb]}")
    yield from (f"before {lower[it - 1] if it else ''}", f"after {' '.join(lower[it + 1 : it + 2])}")
    yield f"next {' '.join(tag[:2] for tag in tags[it + 1 : it + 3])}"
    if role == "pobj":
        yield f"idiom {lemmas[syntax.heads[verb]]} {lower[verb]}"
    for child in syntax.children[verb] + ([] if complement is None else syntax.children[complement]):
        if child > it and syntax.deps[child] in _CLAUSES:
            opener = lower[syntax.left[child]]
            opener = (
                opener
                if opener in ("to", "that", "for", "if", "whether", "like", "when")
                else tags[syntax.left[child]][0]
            )
            yield from (f"then {frame} {opener}", f"then {frame}", f"opens {syntax.deps[child]} {opener}")
        elif child > it and syntax.deps[child] in ("prep", "prt", "agent", "dobj"):
            yield f"takes {syntax.deps[child]}"
    following = lower[it + 1 : min(it + 8, syntax.right[syntax.roots[syntax.sentences[it]]] + 1)]
    yield from (f"soon {frame} {word}" for word in ("to", "that") if word in following)
    yield from _earlier_phrases(syntax, it)


def _earlier_phrases(syntax: Syntax, it: int) -> Iterator[str]:
    """What there is nearby for it to stand for."""
    found = set()
    for token in range(it - 1, max(-1, it - 50), -1):
        distance, dep = syntax.sentences[it] - syntax.sentences[token], syntax.deps[token]
        if distance > 1:
            break
        if syntax.tags[token] in ("NN", "NNP") and dep != "compound" and syntax.labels[token] != "PERSON":
            if lexicon.noun_agreement(syntax.lemmas[token], False).likely & lexicon.IT:
                found |= {f"noun {distance}", f"noun {distance} {'subject' if dep in SUBJECTS else dep == 'dobj'}"}
        elif syntax.lower[token] in ("it", "its", "that", "this", "i", "you") and dep in ("nsubj", "dobj", "poss"):
            found.add(f"pronoun {syntax.lower[token]}")
    yield from sorted(found) or ["nothing"]


@cache
def _weights() -> dict[str, float]:
    return json.loads((WEIGHTS / "non-nominal.json").read_bytes())


def _surely_pleonastic(syntax: Syntax, it: int) -> bool:
    """Lappin and Leass's patterns with "that", and the weather, of which the training texts hardly speak."""
    verb = syntax.heads[it]
    predicate = syntax.child(verb, ("acomp",)) or verb
    word, clause = syntax.lemmas[predicate], syntax.child(verb, ("ccomp",)) or syntax.child(predicate, ("ccomp",))
    if syntax.deps[it] not in SUBJECTS or word in _WEATHER:
        return syntax.deps[it] in SUBJECTS
    extraposes = word in (
        _REPORTING_VERBS if syntax.deps[it] == "nsubjpass" else _MODAL_ADJECTIVES | {"seem", "appear"}
    )
    return extraposes and clause is not None and clause > verb and syntax.lower[syntax.left[clause]] == "that"


def probability(syntax: Syntax, it: int) -> float:
    """That this "it" is non-nominal."""
    weights = _weights()
    chance = 1 / (1 + math.exp(-sum(weights.get(cue, 0) for cue in sorted(set(cues(syntax, it))))))
    return max(chance, 0.95 * _surely_pleonastic(syntax, it))


def non_nominal(syntax: Syntax, token: int) -> float | None:
    """The probability, if this token is an "it" that the filter takes out."""
    if syntax.lower[token] == "it" and (chance := probability(syntax, token)) > THRESHOLD:
        return chance
    return None


@dataclass(frozen=True, slots=True)
class ItFiltered:
    """Any resolver, less its links from a non-nominal "it"."""

    resolver: Resolver

    def resolve(self, doc: Doc) -> Sequence[Link]:
        syntax = Syntax(doc)
        filtered = {start: non_nominal(syntax, token) for token, start in enumerate(syntax.offsets)}
        return [
            replace(link, antecedent=None, confidence=chance) if (chance := filtered.get(link.anaphor.start)) else link
            for link in self.resolver.resolve(doc)
        ]
