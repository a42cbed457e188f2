"""Questions that a text almost answers, made by rule from ones that it does, for the reader to refuse."""

from __future__ import annotations

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from coref import wordnet
from coref.parser import load_parser
from qa.answering.excerpts import Excerpt
from qa.answering.forms import forms
from qa.semantics.contrasts import rivals
from qa.store.terms import terms

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

LIGHT_VERBS = {
    "be",
    "have",
    "do",
    "get",
    "take",
    "make",
    "come",
    "go",
    "use",
    "call",
    "name",
    "know",
    "locate",
    "happen",
}


class NearMisses:
    def __init__(self, questions: Sequence[str], chance: random.Random) -> None:
        self._chance = chance
        self._parses = dict(zip(questions, load_parser().pipe(questions, batch_size=128), strict=True))
        self._verbs: dict[tuple[str, str], list[Token]] = defaultdict(list)
        self._names: dict[str, list[str]] = defaultdict(list)
        for doc in self._parses.values():
            for verb in _verbs(doc):
                self._verbs[_slot(verb)].append(verb)
            for name in doc.ents:
                self._names[name.label_].append(name.text)

    def make(self, question: str, excerpt: Excerpt) -> tuple[str, str] | None:
        """A question and a text, one of them changed in a word that the answer rests on."""
        options = list(self._options(self._parses[question], excerpt))
        return self._chance.choice(options) if options else None

    def _options(self, doc: Doc, excerpt: Excerpt) -> Iterator[tuple[str, str]]:
        text, (start, end) = excerpt.text, excerpt.bounds(excerpt.target)
        held = set(terms(text))
        for verb in _verbs(doc)[:1]:
            family = {form for term in terms(verb.text) for form in forms(term)}
            words = [word for word in re.finditer(r"\w+", text) if family.intersection(terms(word[0]))]
            if len(words) == 1 and start <= words[0].start() < end:
                other = self._other_verb(verb)
                if not is_mentioned(other, text):
                    yield _swap(doc.text, verb.idx, verb.idx + len(verb), other), text
                if words[0][0].islower() and not re.search(r"\b(not|never|no)\b|n't", doc.text + text[start:end]):
                    before = text[: words[0].start()]
                    if re.search(r"\b(is|are|was|were|has|had|have|will|can|would) $", before):
                        yield doc.text, _swap(text, len(before), len(before), self._chance.choice(["not ", "never "]))
                    elif words[0][0].endswith("ed") and not before.endswith(", ") and verb.dep_ == "ROOT":
                        yield doc.text, _swap(text, *words[0].span(), f"did not {verb.lemma_}")
        for name in doc.ents:
            if re.fullmatch(r"[12]\d{3}", name.text) and name.text in text:
                other = str(int(name.text) + self._chance.choice([-7, -2, -1, 1, 2, 5]))
            elif name.label_ in ("PERSON", "ORG", "GPE") and name.text.lower() in text.lower():
                other = self._chance.choice(self._names[name.label_])
            else:
                continue
            if held.isdisjoint(terms(other)) and self._chance.random() < 0.5:
                yield (
                    _swap(doc.text, name.start_char, name.end_char, other.lower() if doc.text.islower() else other),
                    text,
                )

    def _other_verb(self, verb: Token) -> str:
        """An opposite if one has been seen in this form, else any verb that is not akin."""
        seen = self._verbs[_slot(verb)]
        opposed = {*wordnet.entry(verb.lemma_, "v").antonyms, *rivals(verb.lemma_)}
        unrelated = (one for one in self._chance.choices(seen, k=10) if not are_akin(verb.lemma_, one.lemma_, "v"))
        return next(chain((one for one in seen if one.lemma_ in opposed), unrelated), verb).text


def are_akin(one: str, other: str, pos: wordnet.Pos) -> bool:
    """Whether either word can mean the other or a kind of it."""
    return any(wordnet.steps_up(*pair, pos, senses=6) is not None for pair in ((one, other), (other, one)))


def is_mentioned(word: str, text: str) -> bool:
    return not set(terms(text)).isdisjoint(form for term in terms(word) for form in forms(term))


def _verbs(doc: Doc) -> list[Token]:
    verbs = [token for token in doc if token.pos_ == "VERB" and token.lemma_ not in LIGHT_VERBS]
    return sorted(verbs, key=lambda verb: verb.dep_ != "ROOT")


def _slot(verb: Token) -> tuple[str, str]:
    """What two verbs must share for one to read naturally in the other's place."""
    return verb.tag_, verb.doc[0].lower_


def _swap(text: str, start: int, end: int, other: str) -> str:
    return text[:start] + other + text[end:]
