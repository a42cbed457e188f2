"""Questions that ask for one form of a name: in full, or the first or last part of it."""

from __future__ import annotations

import re
from dataclasses import replace

from coref import wordnet
from coref.lexicon import TITLES, given_names
from qa.answering.citing import Found
from qa.answering.excerpts import Excerpt
from qa.answering.results import Phrase
from qa.store.protocol import Snapshot

SENTENCES_BACK = 60

_FORMS = {"full": "full", "first": "first", "given": "first", "last": "last", "family": "last", "sur": "last"}
_ASKED = re.compile(r"\b(?:what|what's|give)\b.*?\b(?:(full|first|given|last|family) |(sur))name\b", re.IGNORECASE)
_WORD = r"(?:[A-Z]\.|[A-ZÀ-Þ](?:[^\W\d]|[-'’](?!s\b))+)"
_NAME = re.compile(rf"\b{_WORD}(?: (?:(?:de|da|di|du|van|von|der|la|le|bin|al) )*{_WORD}){{0,4}}")


def form_asked(question: str) -> str | None:
    asked = _ASKED.search(question)
    return _FORMS[(asked[1] or asked[2]).lower()] if asked else None


class Names:
    """The names in and before a frame: a person is introduced in full before going by a short name."""

    def __init__(self, snapshot: Snapshot, frame: Excerpt) -> None:
        self._excerpt = Excerpt.around(snapshot, frame.sentences[-1], SENTENCES_BACK, 3)
        self._names = [words for name in _NAME.finditer(self._excerpt.text) if len(words := _words(name)) > 1]

    def in_form(self, found: Found, form: str) -> Found:
        """The asked form of the name that was found, if the document has it."""
        name = _NAME.fullmatch(found.text)
        short = {word.text for word in _words(name)} if name else None
        fuller = [words for words in self._names if short and short <= {word.text for word in words}]
        if not fuller:
            return found
        words = fuller[0]
        start, end = words[-1 if form == "last" else 0].start, words[0 if form == "first" else -1].end
        if (inside := found.text.find(self._excerpt.text[start:end])) >= 0:
            return replace(found, start=found.start + inside, end=found.start + inside + end - start)
        places = [sentence.place for sentence in self._excerpt.sentences]
        evidence = found.excerpt.sentences[found.evidence].place
        return Found(self._excerpt, start, end, places.index(evidence)) if evidence in places else found


def _words(name: re.Match[str]) -> list[Phrase]:
    """The words of a run of capitals, less the titles and the opening words of a sentence before the name."""
    words = [Phrase(word[0], *word.span()) for word in re.compile(r"\S+").finditer(name.string, *name.span())]
    while len(words) > 1 and _is_common(words[0].text.lower()):
        del words[0]
    return words


def _is_common(word: str) -> bool:
    from spacy.lang.en.stop_words import STOP_WORDS

    if word in given_names():
        return False
    return word in STOP_WORDS or word in TITLES or any(wordnet.entry(word, pos).senses for pos in ("n", "a", "r"))
