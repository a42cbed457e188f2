"""Watson et al.'s Table 3, by a rule: what it would take to get from a context to its answer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from math import fsum

from coref.links import Link
from coref.parser import load_parser
from coref.resolvers import DEFAULT, load_resolver
from eval.judging import Question
from eval.responses import Response
from eval.runs import Run
from qa.answering.excerpts import Excerpt, sentences_of
from qa.answering.retrieve import label, retrieve
from qa.index import Index
from qa.semantics.strategies import STRATEGIES
from qa.store.protocol import Snapshot
from qa.store.terms import terms

CLASSES = "intraP", "interP", "interD", "contx+", "contx-", "sentence alone"
SUFFICIENT = 0.5
"""How much of the question's weight a context must hold for its answer not to be there by chance."""


def count_contexts(index: Index, baseline: Run) -> Counter[str]:
    """For each question, the class of the first of its five contexts that holds an answer, if any does."""
    parser, resolver = load_parser(), load_resolver(DEFAULT)
    counts: Counter[str] = Counter()
    with index.snapshot() as snapshot:
        for question, outcome in zip(baseline.questions, baseline.outcomes, strict=True):
            for response in outcome.submission["sentence"]:
                context = _context(index, snapshot, response)
                if any(question.is_in(sentence.prose.text) for sentence in context.sentences):
                    idf, links = retrieve(snapshot, question.text).idf, resolver.resolve(parser(context.text))
                    counts[classify(question, idf, context, links)] += 1
                    break
    return counts


def _context(index: Index, snapshot: Snapshot, response: Response) -> Excerpt:
    start, around = response.sentence_start, STRATEGIES["context"].around
    [passage] = index.document(response.key, start, start + 1)
    target = next(one for one in sentences_of(response.key, passage) if one.phrase.start == start)
    return Excerpt.around(snapshot, target, around, around)


def classify(question: Question, idf: Mapping[str, float], context: Excerpt, links: Iterable[Link]) -> str:
    """The first class that fits a context that holds an answer. `idf` has the question's terms."""

    def asked(text: str) -> set[str]:
        return idf.keys() & terms(text)

    target = context.sentences[context.target]
    held = asked(f"{label(target)} {context.text}")
    if not question.is_supported_by(target.passage.origin.id) or _weight(idf, held) < SUFFICIENT * _weight(idf, idf):
        return "contx-"
    texts = [sentence.prose.text for sentence in context.sentences]
    holders = [number for number, text in enumerate(texts) if question.is_in(text)]
    home = min(holders, key=lambda number: abs(number - context.target))
    lacking = held - asked(texts[home])
    fitting = set()
    for link in links:
        if link.antecedent is None:
            continue
        here, there = context.number_at(link.anaphor.start), context.number_at(link.antecedent.start)
        is_answer, brought = question.is_in(link.antecedent.text), asked(link.antecedent.text)
        if here != there and ((here == home and brought & lacking) or (here == context.target != home and is_answer)):
            fitting.add("interP" if link.kind == "pronoun" else "interD")
        elif here == there == home and link.kind == "pronoun" and (brought or is_answer):
            fitting.add("intraP")
    otherwise = "contx+" if lacking or home != context.target else "sentence alone"
    return next((name for name in ("interP", "interD", "intraP") if name in fitting), otherwise)


def _weight(idf: Mapping[str, float], held: Iterable[str]) -> float:
    return fsum(idf[term] for term in held)
