"""How much of an antecedent joins a sentence's graph: the rows of Watson et al.'s Table 6, and `selective`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from coref.links import Link, Mention
from coref.rewrite import rewrite
from qa.semantics.graphs import EQUALS, Predication, predications

if TYPE_CHECKING:
    from networkx import DiGraph
    from spacy.tokens import Span

    from qa.semantics.contexts import Context

Needs = Callable[[Predication], Collection[int]]
"""Which of the question's variables a predication could supply."""

REACH = 4
"""How many roles away from an antecedent `selective` looks."""
DECAY = 0.8
"""What each of those steps leaves of a predication's weight."""
DOUBT = 0.25
"""The power of a link's confidence that weighs what it brings. That the question needs it speaks for the link."""
CERTAIN = 0.999
"""The weight of a merged predication is below 1, which is how it is told from the sentence's own."""


@dataclass(frozen=True, slots=True, eq=False)
class Enriched:
    graph: DiGraph
    text: str
    """The sentence with the words of what was merged into it."""
    links: Sequence[Link]


def baseline(context: Context, needs: Needs) -> Enriched:
    return Enriched(context.graph(context.target), context.target.text, ())


def antecedent(context: Context, needs: Needs) -> Enriched:
    """The text of each antecedent takes its anaphor's place, and so its whole noun phrase joins the graph."""
    links = _pronouns(context, context.target)
    merged = [variable for link in links for variable in _phrase(context, link)]
    return Enriched(_merge(context, links, dict.fromkeys(merged, CERTAIN)), rewrite(context.target, links), links)


def direct_subst(context: Context, needs: Needs) -> Enriched:
    """The predication of each antecedent's head noun."""
    return _annotated(context, lambda head: [head])


def partial_rmrs(context: Context, needs: Needs) -> Enriched:
    """The head's predication, and every other one that has its variable as an argument or is an argument of it."""

    def constraints(head: int) -> list[int]:
        graph = context.graph(context.sentence_of(head))
        return [head, *graph.predecessors(head), *graph.successors(head)] if head in graph else []

    return _annotated(context, constraints)


def full_rmrs(context: Context, needs: Needs) -> Enriched:
    """Each antecedent's whole sentence, and the one before it if a link joins the two."""
    links = _pronouns(context, context.target)
    merged = {sentence.start: sentence for sentence in (_source(context, link) for link in links)}
    for sentence in list(merged.values()):
        for link in _pronouns(context, sentence) if sentence != context.target else []:
            if (source := _source(context, link)).end == sentence.start:
                merged[source.start] = source
                links.append(link)
    sentences = [sentence for _, sentence in sorted({**merged, context.target.start: context.target}.items())]
    variables = [variable for sentence in sentences for variable in context.graph(sentence)]
    graph = _merge(context, links, dict.fromkeys(variables, CERTAIN))
    return Enriched(graph, " ".join(sentence.text for sentence in sentences), links)


def selective(context: Context, needs: Needs) -> Enriched:
    """The antecedent's phrase, and whatever else is said of it that the question needs and the sentence lacks."""
    own = context.links_in(context.target)
    have = {asked for word in predications(context.graph(context.target)).values() for asked in needs(word)}
    links: dict[Link, None] = {}
    weights: dict[int, float] = {}
    needed: set[int] = set()
    for first in own:
        confidence = 1.0
        for link in _chain(context, first):
            links[link] = None
            confidence *= link.confidence
            graph = context.graph(_source(context, link))
            wanted = [variable for variable, word in predications(graph).items() if not have.issuperset(needs(word))]
            steps = _steps(graph, context.heads(_antecedent(link)), wanted) | dict.fromkeys(_phrase(context, link), 0)
            needed |= steps.keys() & wanted
            for variable, count in steps.items():
                weights[variable] = max(weights.get(variable, 0), min(confidence**DOUBT, CERTAIN) * DECAY**count)
    text = rewrite(context.target, own)
    if any(context.doc[variable].text not in text for variable in needed):
        text = " ".join([*_stretches(context, weights), text])
    return Enriched(_merge(context, list(links), weights), text, list(links))


def _stretches(context: Context, variables: Collection[int]) -> Iterator[str]:
    """Each earlier sentence from the first of these to the last. A neural ranker reads that better than loose words."""
    for sentence in context.sentences[:-1]:
        if inside := [variable for variable in variables if sentence.start <= variable < sentence.end]:
            yield f"{context.doc[min(inside) : max(inside) + 1].text}."


def _chain(context: Context, first: Link) -> list[Link]:
    """A link, and those that go on from its antecedent: "It" to "the company" to "Acme"."""
    onward = {link.anaphor.head: link for link in context.links}
    chain = [first]
    while (link := onward.get(_antecedent(chain[-1]).head)) and link not in chain:
        chain.append(link)
    return chain


def _steps(graph: DiGraph, heads: Sequence[int], wanted: Sequence[int]) -> dict[int, int]:
    """How far from the heads each variable is that lies on the way to a wanted one. An equality is no step."""
    from networkx import multi_source_dijkstra

    if not wanted or not (sources := set(filter(graph.has_node, heads))):
        return {}
    undirected = graph.to_undirected(as_view=True)
    steps, paths = multi_source_dijkstra(undirected, sources, cutoff=REACH, weight=lambda _, __, e: e["role"] != EQUALS)
    return {between: steps[between] for variable in wanted for between in paths.get(variable, ())}


def _pronouns(context: Context, sentence: Span) -> list[Link]:
    """The paper's strategies follow no names or descriptions."""
    return [link for link in context.links_in(sentence) if link.kind == "pronoun"]


def _antecedent(link: Link) -> Mention:
    assert link.antecedent
    return link.antecedent


def _source(context: Context, link: Link) -> Span:
    return context.sentence_of(context.variable_at(_antecedent(link).head))


def _phrase(context: Context, link: Link) -> range:
    return context.variables(_antecedent(link).start, _antecedent(link).end)


def _annotated(context: Context, select: Callable[[int], Iterable[int]]) -> Enriched:
    """Merge what `select` takes for each antecedent's head, and write it as the paper does: "They (countries)"."""
    links, target = _pronouns(context, context.target), context.target
    merged: list[int] = []
    text = target.text
    for link in reversed(links):
        taken = sorted({variable for head in context.heads(_antecedent(link)) for variable in select(head)})
        merged += taken
        place = link.anaphor.end - target.start_char
        text = f"{text[:place]} ({' '.join(context.doc[variable].text for variable in taken)}){text[place:]}"
    return Enriched(_merge(context, links, dict.fromkeys(merged, CERTAIN)), text, links)


def _merge(context: Context, links: Sequence[Link], weights: Mapping[int, float]) -> DiGraph:
    """The target's graph with these variables of earlier sentences, and an equality for each link."""
    graph = context.graph(context.target)
    if not links:
        return graph
    graph = graph.copy()
    for sentence in context.sentences[:-1]:
        if taken := [variable for variable in weights if sentence.start <= variable < sentence.end]:
            source = context.graph(sentence)
            taken = sorted(filter(source.has_node, taken))
            graph.add_nodes_from(
                (variable, {**source.nodes[variable], "weight": weights[variable]}) for variable in taken
            )
            graph.add_edges_from(edge for edge in source.edges(taken, data=True) if edge[1] in weights)
    for link in links:
        anaphor = context.variable_at(link.anaphor.head)
        heads = [head for head in context.heads(_antecedent(link)) if head in graph and anaphor in graph]
        graph.add_edges_from(((anaphor, head) for head in heads if head != anaphor), role=EQUALS)
    return graph


@dataclass(frozen=True, slots=True)
class Strategy:
    enrich: Callable[[Context, Needs], Enriched]
    summary: str
    around: int = 0
    """How many sentences on either side are submitted too. More text can only help, so this is an upper bound."""

    @property
    def resolves(self) -> bool:
        return self.enrich is not baseline


STRATEGIES = {
    "baseline": Strategy(baseline, "the sentence alone"),
    "antecedent": Strategy(antecedent, "each antecedent's text in place of its anaphor"),
    "direct-subst": Strategy(direct_subst, "the predication of the antecedent's head"),
    "partial-rmrs": Strategy(partial_rmrs, "every predication on the antecedent's variable"),
    "full-rmrs": Strategy(full_rmrs, "the antecedent's whole sentence, and a linked one before it"),
    "context": Strategy(baseline, "the sentence alone, submitted with two on either side (an upper bound)", around=2),
    "selective": Strategy(selective, "what the question needs of all that is said of the antecedent"),
}
