"""Training and judging the classifier of non-nominal "it"."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from coref import nonnominal
from coref.syntax import Syntax
from eval.pronouns.corpora import Chains, Parsed


class It(NamedTuple):
    syntax: Syntax
    token: int
    non_nominal: bool


def annotated_its(parsed: Iterable[Parsed]) -> Iterator[It]:
    """Only a text in which every referring pronoun is annotated can say that one refers to nothing."""
    for text, doc in parsed:
        if isinstance(text, Chains) and text.exhaustive:
            syntax = Syntax(doc)
            for token, word in enumerate(syntax.lower):
                if word == "it":
                    yield It(syntax, token, not text.is_nominal(syntax.offsets[token]))


def fit_classifier(parsed: Iterable[Parsed], strength: float = 0.3) -> dict[str, float]:
    """The weight of each cue that was seen more than once."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    its = list(annotated_its(parsed))
    cues = [set(nonnominal.cues(it.syntax, it.token)) for it in its]
    seen = Counter(cue for own in cues for cue in own)
    columns = DictVectorizer(sparse=False)
    table = columns.fit_transform([{cue: 1 for cue in own if seen[cue] > 1} for own in cues])
    model = LogisticRegression(C=strength, fit_intercept=False, max_iter=1000).fit(
        table, [it.non_nominal for it in its]
    )
    return dict(zip(columns.feature_names_, model.coef_[0].round(3).tolist(), strict=True))
