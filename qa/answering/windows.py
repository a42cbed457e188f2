"""A retrieved sentence becomes a parsed, resolved window. Nothing else in a collection is ever parsed."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, compress, pairwise
from typing import TYPE_CHECKING

import numpy as np

from coref.errors import AnaphoraError
from coref.links import Link, Mention, Resolver
from coref.parser import load_parser
from coref.resolvers import load_resolver
from qa.answering.chains import GAP, introduction, pronouns
from qa.answering.excerpts import Excerpt, Sentence
from qa.neural.encoder import load_encoder
from qa.semantics.contexts import Context
from qa.store.protocol import Snapshot

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

INDEXED = "indexed"
"""The resolver that takes its links ready-made from the passages."""
CHAIN = 4
"""How many sentences a chain of pronouns can add to a window."""
FARTHEST = 200
"""How many sentences back a ready-made link is followed."""
ATTRIBUTES: list[int | str] = ["LEMMA", "TAG", "POS", "MORPH", "DEP", "HEAD", "ENT_IOB", "ENT_TYPE"]


class Window(Context):
    """`doc.text` is `excerpt.text`, so the links' offsets hold in both."""

    def __init__(self, excerpt: Excerpt, sentences: Sequence[Span], links: Sequence[Link]) -> None:
        super().__init__(sentences, links)
        self.excerpt = excerpt


class Windows:
    """The windows of one question. Each sentence is parsed once, and each window is resolved once by a resolver."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._parses: dict[str, Doc] = {}
        self._windows: dict[tuple, Window] = {}

    def alone(self, sentences: Sequence[Sentence]) -> list[Window]:
        self._parse(sentences)
        return [self._window(Excerpt([sentence], 0), None, 0) for sentence in sentences]

    def resolved(self, sentences: Sequence[Sentence], resolver: str, size: int) -> list[Window]:
        """Each sentence with the `size` before it, or alone if it has no anaphor."""
        self._parse(sentences)
        excerpts = {s: self._excerpt(s, resolver, size) for s in sentences if self._is_anaphoric(s, resolver)}
        self._parse(sentence for excerpt in excerpts.values() for sentence in excerpt.sentences)
        return [self._window(excerpts[s], resolver, size) if s in excerpts else self.alone([s])[0] for s in sentences]

    def _parse(self, sentences: Iterable[Sentence]) -> None:
        if texts := list(dict.fromkeys(s.prose.text for s in sentences if s.prose.text not in self._parses)):
            self._parses.update(zip(texts, parse_sentences(texts), strict=True))

    def _is_anaphoric(self, sentence: Sentence, resolver: str) -> bool:
        if resolver == INDEXED:
            return bool(_stored_links(sentence))
        parse = self._parses[sentence.prose.text]
        return resolver != "none" and (bool(pronouns(sentence)) or _has_bare_description(parse))

    def _excerpt(self, sentence: Sentence, resolver: str, size: int) -> Excerpt:
        if resolver == INDEXED:
            return self._linked_excerpt(sentence)
        sentences = Excerpt.around(self._snapshot, sentence, size + CHAIN if size else 0, 0).sentences
        # A pronoun that could be the same as the target's needs a window of its own.
        first, sought = len(sentences) - 1 - size, pronouns(sentence)
        for number in reversed(range(len(sentences) - 1)):
            if number >= first and sought & pronouns(sentences[number]):
                first = number - size
        near = Excerpt(sentences[max(first, 0) :], len(sentences) - 1 - max(first, 0))
        return near.after(introduction(self._snapshot, sentence) if size else ())

    def _linked_excerpt(self, sentence: Sentence) -> Excerpt:
        """A sentence with those that hold its antecedents and the one before each, which need not be next to it."""
        heads = [link.antecedent.head for link in _stored_links(sentence) if link.antecedent]
        for before in (CHAIN, FARTHEST):
            *earlier, _ = Excerpt.around(self._snapshot, sentence, before + 1, 0).sentences
            if len(earlier) <= before or earlier[1].prose.start <= min(heads):
                break
        sources = {number for number, one in enumerate(earlier) if any(_holds(one, head) for head in heads)}
        kept = [one for number, one in enumerate(earlier) if {number, number + 1} & sources]
        return Excerpt([*kept, sentence], len(kept))

    def _window(self, excerpt: Excerpt, resolver: str | None, size: int) -> Window:
        key = (excerpt.sentences[-1].place, resolver, size)
        if key not in self._windows:
            parses = [self._parses[sentence.prose.text] for sentence in excerpt.sentences]
            doc = _join(parses)
            spans = [doc[start:end] for start, end in pairwise(accumulate(map(len, parses), initial=0))]
            headings = (sentence.passage.kind == "heading" for sentence in excerpt.sentences)
            doc.spans["headings"] = list(compress(spans, headings))
            if resolver is None or resolver == INDEXED:
                links = _ready_links(excerpt) if resolver else []
            else:
                # The excerpt is the window. Within a longer one, the resolver must be able to step along the chain.
                reach = size if len(spans) <= size + 1 else max(size, GAP + 1)
                links = list(shared_resolver(resolver, reach).resolve(doc))
            self._windows[key] = Window(excerpt, spans, links)
        return self._windows[key]


def parse_sentences(texts: Sequence[str]) -> list[Doc]:
    """Each text as exactly one sentence, in one batch."""
    parser = load_parser()
    docs = [parser.make_doc(text) for text in texts]
    for doc in docs:
        for token in doc[1:]:
            token.is_sent_start = False
    return list(parser.pipe(docs))


def _join(docs: Sequence[Doc]) -> Doc:
    """As `Doc.from_docs` does, but several times faster for leaving out tensors, spans and user data."""
    from spacy.tokens import Doc

    if len(docs) == 1:
        return docs[0]
    words = [token.text for doc in docs for token in doc]
    spaces = [bool(token.whitespace_) or token.i == len(doc) - 1 for doc in docs for token in doc]
    joined = Doc(docs[0].vocab, words, [*spaces[:-1], False])
    return joined.from_array(ATTRIBUTES, np.concatenate([doc.to_array(ATTRIBUTES) for doc in docs]))  # type: ignore[arg-type]


@cache
def shared_resolver(name: str, size: int) -> Resolver:
    return load_resolver(name, window=size, encoder=load_encoder)


def _has_bare_description(sentence: Doc) -> bool:
    """Whether a subject is as bare as "the company", which says too little to be a first mention."""
    nouns = (token for token in sentence if token.dep_ in ("nsubj", "nsubjpass", "poss") and token.pos_ == "NOUN")
    modifiers = ([child.lower_ for child in noun.children if child.dep_ != "case"] for noun in nouns)
    return any(words in (["the"], ["this"], ["these"]) for words in modifiers)


def _holds(sentence: Sentence, offset: int) -> bool:
    start, end = sentence.passage.bounds[sentence.number]
    return start <= offset < end


def _stored_links(sentence: Sentence) -> list[Link]:
    if sentence.passage.links is None:
        raise AnaphoraError(f"{sentence.passage.origin.path} was indexed without links. Index it with --resolve.")
    return [link for link in sentence.passage.links if link.antecedent and _holds(sentence, link.anaphor.head)]


def _ready_links(excerpt: Excerpt) -> list[Link]:
    """The stored links that have both ends in an excerpt, in its offsets."""
    links = (link for sentence in excerpt.sentences for link in _stored_links(sentence))
    moved = ((link, _move(excerpt, link.anaphor), _move(excerpt, link.antecedent)) for link in links if link.antecedent)
    return [replace(link, anaphor=anaphor, antecedent=other) for link, anaphor, other in moved if anaphor and other]


def _move(excerpt: Excerpt, mention: Mention) -> Mention | None:
    """A mention in the document's offsets as one in the excerpt's, cut to the sentence of its head."""
    for sentence, shift in zip(excerpt.sentences, excerpt.starts, strict=False):
        if _holds(sentence, mention.head):
            start, end, head = (shift + _read_at(sentence, at) for at in (mention.start, mention.end, mention.head))
            return Mention(excerpt.text[start:end], start, end, head) if start <= head < end else None
    return None


def _read_at(sentence: Sentence, offset: int) -> int:
    prose = sentence.prose
    return bisect_left(range(len(prose.text)), offset, key=lambda place: prose.stored_span(place, place + 1)[0])
