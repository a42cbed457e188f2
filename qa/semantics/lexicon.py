"""Which of a question's predicates a word matches, and how."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Literal

from coref import wordnet
from qa.semantics.contrasts import alike, rivals
from qa.semantics.graphs import Predication

Relation = Literal["same", "morphology", "synonym", "hyponym", "antonym"]
STRENGTHS: dict[Relation, float] = {"same": 1.0, "morphology": 0.8, "synonym": 0.6, "hyponym": 0.4, "antonym": 0.1}

FEATURE_SETS: dict[str, frozenset[str]] = {
    "rmrs": frozenset({"same"}),
    "morph": frozenset({"same", "morphology"}),
    "wordnet-ne": frozenset({*STRENGTHS, "sorts"}),
}
"""The rows of Watson et al.'s Table 1: rMRS, +Morph and +WordNet+NE."""

SENSES = 3
MAX_STEPS = 2
"""How far below a question's predicate a hyponym may lie."""

Key = tuple[Relation, str]


class Lexicon:
    """The question's predicates, indexed by all that could match them."""

    def __init__(self, wanted: Mapping[int, Predication], features: frozenset[str]) -> None:
        self._index: dict[Key, list[int]] = defaultdict(list)
        self._known: dict[Predication, dict[int, Relation]] = {}
        self._uses_wordnet = "synonym" in features
        for variable, predication in wanted.items():
            for key in _sought(predication):
                if key[0] in features:
                    self._index[key].append(variable)

    def relations(self, predication: Predication) -> dict[int, Relation]:
        """The question's variables whose predicates this one matches, each by the closest relation."""
        if (found := self._known.get(predication)) is None:
            found = self._known[predication] = {}
            for key in self._offered(predication) if predication.pos else ():
                for variable in self._index.get(key, ()):
                    found.setdefault(variable, key[0])
        return found

    def _offered(self, word: Predication) -> Iterator[Key]:
        """A word's keys, the closest relations first."""
        yield from (("same", word.predicate), ("same", f"as written: {word.text.lower()}"))
        yield from (("morphology", word.stem), ("morphology", word.predicate))
        if self._uses_wordnet and word.pos:
            # WordNet has a few rivals as synonyms, and then they are rivals.
            yield "antonym", word.predicate
            senses = wordnet.entry(_dictionary_form(word), word.pos).senses[:SENSES]
            yield from (("synonym", key) for key in (*senses, f"{word.pos}:{word.predicate}"))
            if not word.proper:
                above = wordnet.hypernyms(word.predicate, word.pos, SENSES)
                yield from (("hyponym", sense) for sense, steps in above.items() if 0 < steps <= MAX_STEPS)


def _dictionary_form(word: Predication) -> str:
    return word.text if word.proper or word.entity == "NORP" else word.predicate


def _sought(word: Predication) -> Iterator[Key]:
    yield from (("same", word.predicate), ("same", f"as written: {word.text.lower()}"), ("morphology", word.stem))
    pos = word.pos or "n"
    # A search query has no capitals to tell that "chinese" is a name.
    entry = wordnet.entry(_dictionary_form(word), pos)
    entry = entry if entry.senses else wordnet.entry(word.text.capitalize(), pos)
    yield from (("morphology", other.lower()) for other in (*entry.relatives, *entry.pertainyms))
    for sense in entry.senses[:SENSES]:
        yield from (("synonym", sense), ("hyponym", sense))
    yield from (("synonym", f"v:{other}") for other in (alike(word.predicate) if pos == "v" else ()))
    yield from (("antonym", other) for other in (*entry.antonyms, *(rivals(word.predicate) if pos == "v" else ())))
