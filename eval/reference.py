"""`rank-bm25` as the plain reference for retrieval: the index's own passages and terms, each scored in turn."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import groupby, islice
from operator import attrgetter

import numpy as np

from eval.overlay import Overlay
from qa.index import Index
from qa.store.catalog import versions_within
from qa.store.entries import search_texts
from qa.store.protocol import State, Stored
from qa.store.terms import terms


class Reference(Overlay):
    def __init__(self, index: Index, state: State) -> None:
        from rank_bm25 import BM25Okapi

        super().__init__(state)
        self._catalog = state.catalog
        self._stored = list(index.passages())
        documents = ((one.passage for one in group) for _, group in groupby(self._stored, attrgetter("key")))
        texts = [terms(text) for passages in documents for text in search_texts(passages)]
        self._found = Counter(term for text in texts for term in set(text))
        self._bm25 = BM25Okapi(texts if self._found else [[""]], k1=1.2)  # tantivy's k1. Their b is the same.

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        return {term: self._found[term] for term in terms}

    def search(self, weights: Mapping[str, float], limit: int, within: str | None = None) -> list[Stored]:
        catalog = self._catalog
        versions = set(versions_within(catalog.names(), within)) if within else None
        scores = sum((weight * self._bm25.get_scores([term]) for term, weight in weights.items()), np.zeros(1))
        # Okapi's IDF can be zero or less, so a score does not show whether a passage holds a term.
        best = (n for n in np.argsort(-scores, kind="stable") if self._bm25.doc_freqs[n].keys() & weights.keys())
        found = (self._stored[n] for n in best)
        kept = (one for one in found if versions is None or catalog.files[one.passage.origin.path].version in versions)
        return list(islice(kept, limit))
