"""Annotated texts as the arrays that the trained resolvers learn from."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from coref import contextual, selection
from coref.discourse import Discourse
from coref.features import features
from coref.learned import options
from coref.lexicon import IT, SORTS
from coref.phrases import COMMON, NAME, PRONOUN
from eval.pronouns.corpora import Chains, Parsed, Snippet

if TYPE_CHECKING:
    from tokenizers import Tokenizer

SNIPPET_WEIGHT, FICTION_WEIGHT = 2.0, 0.4
"""What a pronoun of GAP and of LitBank counts for, beside one of GUM."""


def selection_counts(parsed: Iterable[Parsed]) -> dict[str, Counter[str]]:
    """The sorts of the full phrases in each slot that is filled a few times."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for _, doc in parsed:
        discourse = Discourse(doc)
        for phrase in discourse.phrases:
            if phrase.kind in (NAME, COMMON):
                for slot in {selection.ALL, selection.slot(discourse.syntax, phrase)}:
                    counts[slot][SORTS[phrase.sort]] += 1
    return {slot: sorts for slot, sorts in sorted(counts.items()) if sorts.total() >= 3}


def examples(parsed: Iterable[Parsed], tokenizer: Tokenizer) -> dict[str, np.ndarray]:
    """Arrays with a row for each pronoun, as `fitting` describes them, and the word pieces of each view."""
    arrays = defaultdict(list)
    for text, doc in parsed:
        discourse = Discourse(doc)
        if not discourse.pronouns:
            continue
        (active, inputs), present = features(discourse), options(discourse)
        credit, via, weight = (
            _judge_chains(text, discourse) if isinstance(text, Chains) else _judge_snippet(text, discourse)
        )
        for view in contextual.views(discourse):
            rows, pieces = view.rows, tokenizer.encode(view.text)
            arrays["active"].append(active[rows] * present[rows, :, None])
            arrays["present"].append(present[rows])
            arrays["credit"].append(credit[rows] & present[rows])
            arrays["via"].append(np.where(via[rows] < rows.start, -1, via[rows] - rows.start).astype(np.int16))
            arrays["weight"].append(weight[rows])
            places = contextual.places(discourse, view, pieces.offsets[1:-1])
            arrays["places"].append(1 + places.astype(np.int16))
            arrays["read"].append(contextual.was_read(places))
            arrays["pieces"].append(np.array(pieces.ids, np.int32))
            arrays["sizes"].append(np.array([[rows.stop - rows.start, len(pieces.ids)]]))
    return {name: np.concatenate(parts) for name, parts in arrays.items()} | {"inputs": np.array(inputs)}


def _judge_chains(text: Chains, discourse: Discourse) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    mentions = [discourse.mention(alias) for alias in discourse.aliases]
    credit, weight = np.zeros_like(options(discourse)), np.zeros(len(discourse.pronouns), np.float32)
    for row, number in enumerate(discourse.pronouns):
        start = discourse.mention(number).start
        candidates = discourse.candidates[row].tolist()
        credit[row, :-1] = [other >= 0 and text.is_right(start, mentions[other]) for other in candidates]
        if text.exhaustive:
            weight[row] = 1
        elif credit[row].any() and discourse.phrases[number].likely != IT:
            weight[row] = FICTION_WEIGHT
    credit[:, -1] = ~(credit & options(discourse)).any(1)
    return credit, np.full(credit.shape, -1), weight


def _judge_snippet(text: Snippet, discourse: Discourse) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Only one pronoun is annotated, so the others learn by what they pass on to it."""
    entities, numbers = np.array(discourse.entities), range(len(discourse.phrases))
    full = discourse.every.kind[discourse.aliases] != PRONOUN
    named = [text.named(discourse.mention(number)) for number in numbers]
    right = np.isin(entities, entities[[any(name.corefers for name in names) for names in named]])
    wrong = np.isin(entities, entities[[any(not name.corefers for name in names) for names in named]])
    rows = np.full(len(entities), -1)
    rows[discourse.pronouns] = range(len(discourse.pronouns))
    credit, via = np.zeros_like(options(discourse)), np.full(options(discourse).shape, -1)
    credit[:, :-1] = (full & (right if text.anaphors else ~wrong))[discourse.candidates] & discourse.present
    credit[:, -1] = not text.anaphors
    via[:, :-1] = np.where(discourse.present, rows[discourse.aliases][discourse.candidates], -1)
    scored = np.array([discourse.mention(number).start == text.offset for number in discourse.pronouns])
    return credit, via, (SNIPPET_WEIGHT * (scored & credit.any())).astype(np.float32)
