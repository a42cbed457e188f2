"""Stages 2 to 4 for the candidates of one question: parse, resolve, merge and match."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from coref.errors import choose
from qa.answering.citing import Found
from qa.answering.excerpts import Excerpt, Sentence
from qa.answering.results import ShownPredication
from qa.answering.retrieve import label
from qa.answering.scorer import columns
from qa.answering.settings import Settings
from qa.answering.windows import Window, Windows
from qa.semantics.binding import Binder
from qa.semantics.clauses import bearing_clause
from qa.semantics.graphs import predications, roles_of, variable_name, written
from qa.semantics.matching import Match, Matcher
from qa.semantics.phrases import Filler, as_filler
from qa.semantics.questions import parse_question
from qa.semantics.strategies import STRATEGIES, Enriched, Strategy
from qa.store.protocol import Snapshot
from qa.store.terms import terms

if TYPE_CHECKING:
    from networkx import DiGraph

SPAN_FEATURES = ("span_parsed", "span_fit", "span_fills", "span_barred", "span_echoed", "span_is_phrase")


class Analysis:
    """One sentence under one strategy. Each part is worked out when it is first asked for."""

    def __init__(self, window: Window, strategy: Strategy, matcher: Matcher) -> None:
        self.window = window
        self.excerpt = window.excerpt
        self._strategy = strategy
        self._matcher = matcher

    @cached_property
    def enriched(self) -> Enriched:
        return self._strategy.enrich(self.window, self._matcher.needs)

    @cached_property
    def match(self) -> Match:
        return self._matcher.match(self.enriched.graph, terms(label(self.excerpt.sentences[-1])))

    @cached_property
    def fillers(self) -> list[Filler]:
        """The phrases that the open variable could be bound to, in the sentence or merged into it."""
        sentences = {span.start: span for span in map(self.window.sentence_of, self.match.predications)}.values()
        return self._binder.select(filler for span in sentences for filler in self.window.fillers(span))

    @cached_property
    def _binder(self) -> Binder:
        return Binder(self.match, self.window.target)

    @cached_property
    def filler_features(self) -> dict[str, list[float]]:
        """A column for each feature, with a row for each of `fillers`."""
        return columns(list(map(self._binder.describe, self.fillers)))

    def found(self, first: int, last: int) -> Found:
        """A run of the window's tokens, as an answer on this sentence's evidence."""
        span = self.window.doc[first:last]
        return Found(self.excerpt, span.start_char, span.end_char, self.excerpt.target, self.enriched.links)

    def clause(self) -> Found:
        """The answer to a why, how or yes/no question."""
        clause = bearing_clause(self.match, self.window.target)
        return self.found(clause.start, clause.end)

    def check(self, found: Found) -> dict[str, float]:
        """What the graph says of a span from any excerpt. All is 0 for one in a sentence that is not in the window."""
        if (seen := found.seen_in(self.excerpt)) is None:
            return dict.fromkeys(SPAN_FEATURES, 0.0)
        tokens = self.window.variables(seen.start, seen.end)
        span, match = self.window.doc[tokens.start : tokens.stop], self.match
        filler = as_filler(span, "noun")
        values = (
            True,
            self._matcher.fit(filler.entity, span.doc[filler.variable].lemma_),
            match.fills(filler.variable),
            any(match.is_barred(token.head.i if token.dep_ == "compound" else token.i) for token in span),
            len(match.echoes.intersection(tokens)) / len(tokens),
            sum(token.head.i not in tokens or token.dep_ == "ROOT" for token in span if not token.is_punct) == 1,
        )
        return dict(zip(SPAN_FEATURES, map(float, values), strict=True))

    def shown(self) -> tuple[ShownPredication, ...]:
        asked = self._matcher.question.graph
        matches = {pair.variable: variable_name(asked, variable) for variable, pair in self.match.pairs.items()}
        return show_graph(self.enriched.graph, matches)


def show_graph(graph: DiGraph, matches: Mapping[int, str] | None = None) -> tuple[ShownPredication, ...]:
    return tuple(
        ShownPredication(
            written(word),
            variable_name(graph, variable),
            roles_of(graph, variable),
            word.text,
            graph.nodes[variable]["weight"] < 1,
            (matches or {}).get(variable),
        )
        for variable, word in sorted(predications(graph).items())
    )


class Analyst:
    """Remembers all of one question's work, so that other settings repeat only what they change."""

    def __init__(self, snapshot: Snapshot, question: str, idf: Mapping[str, float]) -> None:
        self.question = parse_question(question)
        self._snapshot = snapshot
        self._idf = idf
        self._windows = Windows(snapshot)
        self._matchers: dict[str, Matcher] = {}
        self._analyses: dict[tuple, Analysis] = {}

    def analyse(self, sentences: Sequence[Sentence], settings: Settings) -> list[Analysis]:
        strategy = choose(STRATEGIES, settings.strategy, "strategy")
        if settings.features not in self._matchers:
            self._matchers[settings.features] = Matcher(self.question, self._idf, settings.features)
        if strategy.resolves:
            windows = self._windows.resolved(sentences, settings.resolver, settings.window)
        else:
            windows = self._windows.alone(sentences)
        return [self._analysis(window, strategy, self._matchers[settings.features]) for window in windows]

    def _analysis(self, window: Window, strategy: Strategy, matcher: Matcher) -> Analysis:
        if not window.links_in(window.target):
            # With nothing to merge, every strategy is the baseline, and they can share its match.
            window, strategy = self._windows.alone(window.excerpt.sentences[-1:])[0], STRATEGIES["baseline"]
        key = (window, strategy.enrich, matcher)
        if key not in self._analyses:
            self._analyses[key] = Analysis(window, strategy, matcher)
        return self._analyses[key]

    def submitted(self, analysis: Analysis, settings: Settings) -> str:
        """The text that the strategy hands in for judging."""
        if around := STRATEGIES[settings.strategy].around:
            return Excerpt.around(self._snapshot, analysis.excerpt.sentences[-1], around, around).text
        return analysis.enriched.text

    def shown(self) -> tuple[ShownPredication, ...]:
        """The question's graph, with `?` before the predicate of its open variable."""
        shown = show_graph(self.question.graph)
        opened = None if self.question.open is None else variable_name(self.question.graph, self.question.open)
        return tuple(replace(one, predicate=f"?{one.predicate}") if one.variable == opened else one for one in shown)
