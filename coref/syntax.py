"""A spaCy parse as plain lists, which are many times quicker to walk than `Token`s. A token is its index."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from coref.errors import AnaphoraError

if TYPE_CHECKING:
    from spacy.tokens import Doc

SUBJECTS = frozenset({"nsubj", "nsubjpass"})
BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
QUOTES = ('"', "“", "”", "``", "''")
LONGEST_HEADING = 12
"""In tokens, for a heading or a title that is known only by its shape."""

_REACH = 40
"""How far from a title, in tokens, its dependents are sought."""
_SHARES_SUBJECT = frozenset({"xcomp", "conj", "advcl", "acomp", "pcomp", "prep"})


class Syntax:
    def __init__(self, doc: Doc) -> None:
        if not (doc.has_annotation("DEP") and doc.has_annotation("TAG")):
            raise AnaphoraError("This Doc has no tags or no parse. Make it with a pipeline such as en_core_web_sm.")
        columns = doc.to_array(["ORTH", "LEMMA", "TAG", "DEP", "ENT_TYPE", "ENT_IOB", "IDX", "SPACY", "HEAD"]).T
        texts = columns[:5].tolist()
        strings = {key: doc.vocab.strings[key] for key in set().union(*texts)}
        self.words, lemmas, self.tags, self.deps, self.labels = ([strings[key] for key in row] for row in texts)
        self.lower = [word.lower() for word in self.words]
        self.lemmas = [lemma.lower() or word for lemma, word in zip(lemmas, self.lower, strict=True)]
        self.continues_entity: list[bool] = [*(columns[5] == 1).tolist(), False]
        self.offsets: list[int] = columns[6].tolist()
        self.spaces: list[int] = columns[7].tolist()
        self.heads = [token + step for token, step in enumerate(columns[8].astype("int64").tolist())]
        for first, last in self._titles():
            self._fuse(first, last)
        self.children: list[list[int]] = [[] for _ in self.heads]
        roots: list[int] = []
        for token, head in enumerate(self.heads):
            (roots if head == token else self.children[head]).append(token)
        self._measure_subtrees(roots)
        self._number_paragraphs(doc)

    def _titles(self) -> Iterator[tuple[int, int]]:
        """Each short quotation that is capitalised as a title is, and is no nickname."""
        marks = [token for token, word in enumerate(self.words) if word in QUOTES]
        for opening, closing in pairwise(marks):
            first, last = opening + 1, closing - 1 - (self.words[closing - 1] in (",", "."))
            words = self.words[first : last + 1]
            if not 0 < len(words) <= LONGEST_HEADING or self.spaces[opening] or self.continues_entity[closing + 1]:
                continue
            lower_case = any(len(word) > 4 and word.islower() for word in words)
            spoken = len(words) == 1 and last + 1 < closing
            if words[0][0].isupper() and words[-1][0].isupper() and words[-1] != "I" and not (lower_case or spoken):
                yield first, last

    def _fuse(self, first: int, last: int) -> None:
        """Make a title one name, headed by its last word. The parser reads "I Dreamed a Dream" as a clause."""
        heads, deps, title = self.heads, self.deps, range(first, last + 1)
        top = [token for token in [last, *self._ancestors(last)] if token in title][-1]
        head, dep = last if heads[top] == top else heads[top], deps[top]
        if any(heads[token] == token != top for token in title):
            return
        for token in range(max(0, first - _REACH), min(len(heads), last + _REACH)):
            if token in title or heads[token] in title:
                heads[token] = last
        for token in title:
            deps[token], self.tags[token], self.labels[token] = "compound", "NNP", "WORK_OF_ART"
            self.continues_entity[token] = token > first
        heads[last], deps[last], self.continues_entity[last + 1] = head, dep, False
        verb = last + 2
        if verb < len(heads) and self.tags[verb] in ("VBZ", "VBD") and dep not in ("appos", "pobj", *SUBJECTS):
            verb = heads[verb] if deps[verb].startswith("aux") and heads[verb] != last else verb
            if last in self._ancestors(verb):
                heads[verb], deps[verb] = verb if head == last else head, dep
            heads[last], deps[last] = verb, "nsubj"

    def _ancestors(self, token: int) -> Iterator[int]:
        while self.heads[token] != token:
            token = self.heads[token]
            yield token

    def _measure_subtrees(self, roots: list[int]) -> None:
        count = len(self.heads)
        self.left, self.right, self.sentences = list(range(count)), list(range(count)), [0] * count
        self.roots = [root for root in roots if self.children[root] or not self.words[root].isspace()]
        for number, root in enumerate(self.roots):
            tree = [root]
            for token in tree:
                tree += self.children[token]
            for token in reversed(tree):
                self.sentences[token], head = number, self.heads[token]
                if self.left[token] < self.left[head]:
                    self.left[head] = self.left[token]
                if self.right[token] > self.right[head]:
                    self.right[head] = self.right[token]

    def _number_paragraphs(self, doc: Doc) -> None:
        breaks = [token for token, word in enumerate(self.words) if "\n" in word and BLANK_LINE.search(word)]
        self.paragraphs: list[int] = []
        self.headings = {token for span in doc.spans.get("headings", ()) for token in range(span.start, span.end)}
        for number, end in enumerate([*breaks, len(self.words)]):
            start = len(self.paragraphs)
            self.paragraphs += [number] * (end + 1 - start)
            if 0 < end - start <= LONGEST_HEADING and end < len(self.words) and self.words[end - 1][-1].isalnum():
                self.headings.update(range(start, end))

    def child(self, token: int, deps: Container[str]) -> int | None:
        """Its first dependent with one of these relations."""
        for child in self.children[token]:
            if self.deps[child] in deps:
                return child
        return None

    def is_verb(self, token: int) -> bool:
        return self.tags[token].startswith(("V", "MD"))

    def is_noun(self, token: int) -> bool:
        return self.tags[token].startswith(("NN", "PRP", "CD"))

    def subject(self, predicate: int) -> int | None:
        """Its subject, also where that is understood through control, coordination or a relative clause."""
        while not self.is_noun(predicate):
            own, dep, above = self.child(predicate, SUBJECTS), self.deps[predicate], self.heads[predicate]
            if dep in ("relcl", "acl") and (own is None or self.tags[own] in ("WP", "WDT")):
                return above
            if own is not None or dep not in _SHARES_SUBJECT or above == predicate:
                return own
            if dep == "xcomp" and (controller := self.child(above, ("dobj",))) is not None:
                return controller
            predicate = above
        return None

    def end_offset(self, token: int) -> int:
        return self.offsets[token] + len(self.words[token])

    def text(self, first: int, last: int) -> str:
        """The text from one token through another."""
        return "".join([self.words[t] + " " * self.spaces[t] for t in range(first, last)]) + self.words[last]
