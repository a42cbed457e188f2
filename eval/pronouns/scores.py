"""The tables that compare resolvers on one set of texts."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from math import isnan

from coref.lexicon import HE, IT, SHE, THEY
from coref.links import Resolver
from coref.nonnominal import non_nominal
from eval.pronouns.corpora import Parsed, Snippet
from eval.pronouns.it import annotated_its
from eval.pronouns.measures import accuracy, calibration_error, gap_f1, share
from eval.tables import Table


def figure(value: float, form: str = ".3f") -> str:
    return "-" if isnan(value) else format(value, form)


def resolver_table(name: str, parsed: Sequence[Parsed], resolvers: Mapping[str, Resolver], parsing: float) -> Table:
    """`parsing` is the processor time that the parses took."""
    title, measure = ("F1", gap_f1) if isinstance(parsed[0][0], Snippet) else ("Accuracy", accuracy)
    rows = []
    for label, resolver in resolvers.items():
        started = time.process_time()
        results = [(text, resolver.resolve(doc)) for text, doc in parsed]
        spent = time.process_time() - started
        he, she, it, they = (measure(results, agreement) for agreement in (HE, SHE, IT, THEY))
        scores = map(figure, (measure(results), he, she, it, they, she - he, calibration_error(results)))
        rows.append([label, *scores, figure(share(spent, parsing), ".0%")])
    anaphors = sum(len(text.anaphors) for text, _ in parsed)
    header = ["Resolver", title, "he", "she", "it", "they", "she - he", "Calibration error", "Time"]
    return Table(f"{name}: {anaphors} anaphors in {len(parsed)} texts", header, rows, "Time is on top of parsing.")


def it_table(name: str, parsed: Sequence[Parsed]) -> Table | None:
    """None if the texts do not say which "it" is nominal."""
    pairs = [(it.non_nominal, bool(non_nominal(it.syntax, it.token))) for it in annotated_its(parsed)]
    if not pairs:
        return None
    truly, filtered = map(sum, zip(*pairs, strict=True))
    both = pairs.count((True, True))
    right = both + pairs.count((False, False))
    figures = (
        right / len(pairs),
        max(truly, len(pairs) - truly) / len(pairs),
        share(both, filtered),
        share(both, truly),
    )
    header = ["Uses of it", "Accuracy", "Majority class", "Precision", "Recall"]
    return Table(f"{name}: non-nominal it", header, [[str(len(pairs)), *map(figure, figures)]])
