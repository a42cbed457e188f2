"""From a question to candidate sentences: the store finds passages, and their sentences are scored in context."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from coref.rewrite import may_hold_pronoun
from qa.answering.chains import introduction, people
from qa.answering.excerpts import Excerpt, Sentence, sentences_of
from qa.answering.forms import forms
from qa.answering.scorer import load_scorer, log_softmax
from qa.store.protocol import Snapshot
from qa.store.terms import terms

PASSAGES = 40
CANDIDATES = 40
FOLLOWED = 8
"""For how many of the passages a chain of pronouns is followed to its start."""
# Lengths are set against typical English, not this collection, so that scores mean the same everywhere.
SENTENCE_TERMS, PASSAGE_TERMS = 15, 80

ASKS = {
    "asks_who": re.compile(r"\bwho(m|se)?\b|\bname\b", re.IGNORECASE),
    "asks_when": re.compile(
        r"^when\b|\bwhen\W*$|\b(what|which) (year|date|day|month|century|decade|time)", re.IGNORECASE
    ),
    "asks_where": re.compile(r"\bwhere\b|\b(what|which) (city|country|state|place)", re.IGNORECASE),
    "asks_amount": re.compile(r"\bhow (many|much|long|old|far|big|tall|large|high|fast)|percent", re.IGNORECASE),
}
_YEAR = re.compile(r"\b[12]\d{3}")
_HOLDS = {
    "holds_year": _YEAR,
    "holds_number": re.compile(r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|hundred|million)\b"),
    "holds_name": re.compile(r" [A-Z][a-z]+ [A-Z]"),
    "opens_with_anaphor": re.compile(r"^(?:She|He|His|Her|Its?|They|Their|This|These|The [a-z]+ [a-z]+(?:s|ed))\b"),
}


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    sentence: Sentence
    score: float
    """The log of the probability, by its words alone, that this is the one that answers."""
    features: dict[str, float]
    """Among them `bm25`, of the sentence with its title and context, and `sentence_bm25`, of the sentence alone."""


@dataclass(frozen=True, slots=True)
class Retrieval:
    candidates: list[Candidate]
    idf: dict[str, float]
    """Of each term of the question."""


def retrieve(snapshot: Snapshot, question: str, within: str | None = None) -> Retrieval:
    sentences, columns, idf = find_sentences(snapshot, question, within)
    if not sentences:
        return Retrieval([], idf)
    scores = log_softmax(load_scorer("retrieval")(columns))
    best = np.argsort(-scores, kind="stable")[:CANDIDATES]
    rows = np.column_stack(list(columns.values()))[best].tolist()
    found = zip(best, rows, strict=True)
    return Retrieval(
        [Candidate(sentences[n], float(scores[n]), dict(zip(columns, row, strict=True))) for n, row in found], idf
    )


def _weigh_terms(snapshot: Snapshot, question: str) -> tuple[dict[str, float], dict[str, float]]:
    """The IDF of each term with all its forms, and the weight that brings each form's own IDF to that."""
    families = {term: forms(term) for term in terms(question)}
    found, total = snapshot.frequencies({form for family in families.values() for form in family}), len(snapshot)

    def rarity(count: int) -> float:
        return math.log1p((max(total - count, 0) + 0.5) / (count + 0.5))

    idf = {term: rarity(sum(found[form] for form in family)) for term, family in families.items()}
    return idf, {form: idf[term] / rarity(found[form]) for term in idf for form in families[term] if found[form]}


def find_sentences(
    snapshot: Snapshot, question: str, within: str | None = None
) -> tuple[list[Sentence], dict[str, np.ndarray], dict[str, float]]:
    """The sentences of the best passages, a column for each of their features, and the IDF of the question's terms."""
    idf, weights = _weigh_terms(snapshot, question)
    hits = snapshot.search(weights, PASSAGES, within) if weights else []
    if not hits:
        return [], {}, idf
    # The rows: for each passage its title, where its "he" or "she" was introduced, the two sentences before it, then
    # its own. One that it does not have is blank.
    texts: list[str] = []
    rows: list[int] = []
    sentences, owners, title_rows, personals = [], [], [], []
    for owner, (key, passage) in enumerate(hits):
        own = sentences_of(key, passage)
        before = [s.prose.text for s in Excerpt.around(snapshot, own[0], 2, 0).sentences[:-1]]
        title_rows.append(len(texts))
        personal = next(filter(people, own[:2]), None) if passage.number and owner < FOLLOWED else None
        introduced = introduction(snapshot, personal) if personal else ()
        far = [one.prose.text for one in introduced if one.prose.start < passage.start and one.prose.text not in before]
        texts += [label(own[0]), " ".join(far), *["", "", *before][-2:]]
        rows += range(len(texts), len(texts) + len(own))
        texts += [sentence.prose.text for sentence in own]
        sentences += own
        personals += [bool(far and people(sentence)) for sentence in own]
        owners += [owner] * len(own)
    counted = _Counts(terms(question), idf, [terms(text) for text in texts])
    columns = counted.describe(np.array(rows), np.array(owners), np.array(title_rows), np.array(personals))
    for name, pattern in _HOLDS.items():
        columns[name] = np.array([pattern.search(texts[row]) is not None for row in rows], float)
    columns["holds_pronoun"] = np.array([may_hold_pronoun(texts[row]) for row in rows], float)
    for name, pattern in ASKS.items():
        columns[name] = np.full(len(rows), float(pattern.search(question) is not None))
    # The question names a year, and the passage has only others.
    years = set(_YEAR.findall(question))
    held = (set(_YEAR.findall(" ".join(texts[a:b]))) if years else None for a, b in pairwise([*title_rows, len(texts)]))
    columns["other_year"] = np.array([bool(found and years.isdisjoint(found)) for found in held], float)[owners]
    columns["is_heading"] = np.array([sentence.passage.kind == "heading" for sentence in sentences], float)
    return sentences, columns, idf


def label(sentence: Sentence) -> str:
    """The title and heading that a sentence stands under."""
    return ": ".join(dict.fromkeys(filter(None, [sentence.passage.origin.title, sentence.passage.heading])))


class _Counts:
    """How often each term of the question, and each pair of neighbouring terms, occurs in each of some texts."""

    def __init__(self, asked: Sequence[str], idf: dict[str, float], texts: Sequence[Sequence[str]]) -> None:
        column = {form: n for n, term in enumerate(idf) for form in forms(term)}
        pairs = set(pairwise(asked))
        self.idf = np.array(list(idf.values()))
        self.lengths = np.array([len(text) for text in texts])
        self.counts = np.zeros((len(texts), len(idf)))
        self.pairs = np.zeros(len(texts))
        for row, text in enumerate(texts):
            shared = [column[term] for term in text if term in column]
            for n in shared:
                self.counts[row, n] += 1
            if len(shared) > 1 and pairs:
                self.pairs[row] = len(pairs.intersection(pairwise(text))) / len(pairs)

    def cover(self, counts: np.ndarray) -> np.ndarray:
        """The share of the question's weight that each row holds."""
        return (counts > 0) @ self.idf / self.idf.sum()

    def bm25(self, counts: np.ndarray, relative_lengths: np.ndarray) -> np.ndarray:
        return counts * 2.2 / (counts + 1.2 * (0.25 + 0.75 * relative_lengths[:, None])) @ self.idf

    def describe(
        self, rows: np.ndarray, owners: np.ndarray, title_rows: np.ndarray, personal: np.ndarray
    ) -> dict[str, np.ndarray]:
        counts, lengths, titles = self.counts, self.lengths, title_rows[owners]
        own, title, previous = counts[rows], counts[titles], counts[rows - 1]
        window = own + title + previous + counts[rows - 2] + counts[titles + 1] * personal[:, None]
        is_last = np.append(owners[1:] != owners[:-1], True)
        following = np.roll(counts, -1, axis=0)[rows] * ~is_last[:, None]
        in_passage = np.add.reduceat(counts, title_rows)
        passage = in_passage[owners]
        passage_bm25 = self.bm25(passage, np.add.reduceat(lengths, title_rows)[owners] / PASSAGE_TERMS)
        sentence_bm25 = self.bm25(own, lengths[rows] / SENTENCE_TERMS)
        window_lengths = lengths[rows] + lengths[titles] + lengths[rows - 1] + lengths[rows - 2]
        window_bm25 = self.bm25(window, window_lengths / (3 * SENTENCE_TERMS))
        # A term that only this sentence of the passage holds is what picks it out.
        telling = (own / np.maximum(passage, 1)) @ self.idf / self.idf.sum()
        ranked = {
            "sentence_cover": self.cover(own),
            "titled_cover": self.cover(own + title),
            "window_cover": self.cover(window),
            "passage_cover": self.cover(passage),
            "passage_share": passage_bm25 / self.idf.sum(),
            "sentence_share": sentence_bm25 / self.idf.sum(),
            "sentence_pairs": self.pairs[rows],
        }
        return {
            **ranked,
            **{f"{name}_behind": values.max() - values for name, values in ranked.items()},
            "bm25": sentence_bm25 + window_bm25 + passage_bm25,
            "sentence_bm25": sentence_bm25,
            "telling": telling,
            "title_cover": self.cover(title),
            "title_asked": title.sum(axis=1) / np.maximum(lengths[titles], 1),
            "has_title": (lengths[titles] > 0).astype(float),
            "previous_cover": self.cover(own + title + previous),
            "following_cover": self.cover(window + following),
            "lead_cover": self.cover(own + title + counts[titles + 4]),
            "terms_held": ((own + title) > 0).mean(axis=1),
            "passage_terms_held": (passage > 0).mean(axis=1),
            "rarest_missing": ((passage == 0) * self.idf).max(axis=1) / self.idf.max(),
            "passage_pairs": np.maximum.reduceat(self.pairs, title_rows)[owners],
            "length": np.log1p(lengths[rows]),
            "position": np.log(rows - titles - 3),
            "question_length": np.full(len(rows), np.log(len(self.idf))),
        }
