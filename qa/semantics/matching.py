"""How compatible a sentence's graph is with a question's."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

from networkx import DiGraph

from coref.errors import choose
from qa.semantics import sorts
from qa.semantics.equalities import CORE_ROLES, Arc, Quotient
from qa.semantics.graphs import EQUALS, Predication, predications
from qa.semantics.lexicon import FEATURE_SETS, STRENGTHS, Lexicon, Relation
from qa.semantics.questions import Question

SYMMETRIC = {"marry", "meet", "join", "border", "fight", "play", "date", "match", "equal", "resemble", "face"}
"""Verbs whose arguments can change places."""
TURNING = {"ARG1", "ARG2", "ARG3", "to", "for", "from"}
"""The roles between which a change of places changes the meaning."""
SURE = 0.9
"""The weight of an antecedent that is believed over the question's own words."""
CONFLICTS = ("polarity", "antonym", "reversal")


class Pair(NamedTuple):
    """What one of the question's predications matched."""

    variable: int
    relation: Relation
    weight: float

    @property
    def strength(self) -> float:
        return STRENGTHS[self.relation] * self.weight


class Matcher:
    """One question, ready to be matched. Each of its predications counts for the IDF of its word."""

    def __init__(self, question: Question, idf: Mapping[str, float], features: str = "wordnet-ne") -> None:
        self.question = question
        self.enabled = choose(FEATURE_SETS, features, "set of matcher features")
        self.lexicon = Lexicon(question.content, self.enabled)
        self.sort = question.sort if "sorts" in self.enabled else sorts.ANY
        self.quotient = Quotient(question.graph)
        rarity = {
            variable: max(idf.get(term, 1.0) for term in predication.stem.split())
            for variable, predication in question.content.items()
        }
        self.shares = {variable: value / sum(rarity.values()) for variable, value in rarity.items()}
        self.edges = [edge for edge in question.graph.edges(data="role") if edge[0] in rarity and edge[1] in rarity]
        arcs = {} if question.open is None else {v: self.quotient.arcs(v, question.open) for v in rarity}
        self.open_arcs = [(variable, arc) for variable in arcs for arc in arcs[variable]]

    def fit(self, entity: str, noun: str) -> float:
        """How well a phrase with this entity type and head noun is of the sort that the question expects."""
        return sorts.fit(self.sort, entity, noun)

    def needs(self, word: Predication) -> list[int]:
        """What a predication could supply from another sentence. One that has the main predicate answers for itself."""
        found = self.lexicon.relations(word).items()
        central = (self.question.main, self.question.focus)
        return [
            asked for asked, relation in found if STRENGTHS[relation] >= STRENGTHS["synonym"] and asked not in central
        ]

    def match(self, graph: DiGraph, title: Collection[str] = ()) -> Match:
        """`title` has the terms of the title and heading that the sentence stands under."""
        return Match(self, graph, title)


class Match:
    """The alignment of a question's predications with a sentence's, and what follows from it."""

    def __init__(self, matcher: Matcher, graph: DiGraph, title: Collection[str]) -> None:
        self.matcher = matcher
        self.title = title
        self.question = matcher.question
        self.graph = graph
        self.predications = predications(graph)
        self.quotient = Quotient(graph)
        options: dict[int, list[Pair]] = {}
        self.echoes: set[int] = set()
        """The sentence's variables that only repeat a word of the question."""
        for variable, node in graph.nodes(data=True):
            for asked, relation in matcher.lexicon.relations(node["predication"]).items():
                options.setdefault(asked, []).append(Pair(variable, relation, node["weight"]))
                if relation in ("same", "morphology"):
                    self.echoes.add(variable)
        self.pairs = {asked: self._choose(asked, options) for asked in options}

    def _choose(self, asked: int, options: Mapping[int, list[Pair]]) -> Pair:
        """Of the words that match one of the question's, the one that keeps most of its company."""
        if len(options[asked]) == 1:
            return options[asked][0]
        edges, negated = self.matcher.edges, self.question.content[asked].negated
        company = [
            (Arc(role, a == asked), options.get(b if a == asked else a, [])) for a, b, role in edges if asked in (a, b)
        ]

        def kept(pair: Pair, arc: Arc, other: Pair) -> float:
            same_role = arc in self.quotient.arcs(pair.variable, other.variable)
            return self.quotient.closeness(pair.variable, other.variable) + same_role

        def merit(pair: Pair) -> float:
            near = sum(max((kept(pair, arc, other) for other in others), default=0) for arc, others in company)
            return pair.strength + 0.15 * near - 0.1 * (self.predications[pair.variable].negated != negated)

        return max(options[asked], key=merit)

    @cached_property
    def features(self) -> dict[str, float]:
        """Each from 0 to 1."""
        shares, pairs, question = self.matcher.shares, self.pairs, self.question
        matched = dict.fromkeys(STRENGTHS, 0.0)
        for asked, pair in pairs.items():
            matched[pair.relation] += shares[asked] * pair.weight
        missing = {asked: share * (1 - self.strength(asked)) for asked, share in shares.items()}
        gaps = {asked: share for asked, share in missing.items() if question.content[asked].stem not in self.title}
        roles, connections = self._structure()
        fresh = [v for v, word in self.predications.items() if word.pos == "n" and v not in self.echoes]
        # An antecedent is no answer for being of the right sort, unless its anaphor is in the right place.
        own = [v for v in fresh if self.graph.nodes[v]["weight"] == 1 or self.fills(v)]
        return {
            "predicates": matched["same"],
            "morphology": matched["morphology"],
            "synonyms": matched["synonym"],
            "hyponyms": matched["hyponym"],
            "merged": sum(shares[asked] * pair.strength for asked, pair in pairs.items() if pair.weight < 1),
            "title": sum(missing.values()) - sum(gaps.values()),
            "names_missing": sum(share for asked, share in gaps.items() if question.content[asked].proper),
            "largest_gap": max(gaps.values(), default=0),
            "roles": roles,
            "connections": connections,
            "main_predicate": self.strength(question.main),
            "focus": self.strength(question.focus),
            "sort": max(map(self.fit, own), default=0) if self.matcher.sort != sorts.ANY else sorts.UNKNOWN_FIT,
            "open_role": max((self.fit(v) * filled for v in fresh if (filled := self.fills(v))), default=0),
            "complete": float(any(map(self.completes, fresh))),
            **{name: float(name == self.conflict) for name in CONFLICTS},
        }

    @property
    def cover(self) -> float:
        """The share of the question that the graph or the title supplies, in any way."""
        return (
            sum(share * self.strength(asked) for asked, share in self.matcher.shares.items()) + self.features["title"]
        )

    def strength(self, asked: int | None) -> float:
        return self.pairs[asked].strength if asked in self.pairs else 0.0

    def _structure(self) -> tuple[float, float]:
        """The shares of the question's edges that the sentence has with the same role, and in any way."""
        shares, roles, connections, total = self.matcher.shares, 0.0, 0.0, 0.0
        for a, b, role in self.matcher.edges:
            total += (weight := shares[a] + shares[b])
            if a in self.pairs and b in self.pairs and self.pairs[a].variable != self.pairs[b].variable:
                first, second = self.pairs[a], self.pairs[b]
                weight *= min(first.weight, second.weight)
                roles += weight * self._agreement(a, Arc(role, True), second.variable)
                connections += weight * self.quotient.closeness(first.variable, second.variable)
        return (roles / total, connections / total) if total else (0.0, 0.0)

    def _agreement(self, asked: int, arc: Arc, variable: int) -> float:
        """How far a variable stands to the match of `asked` as the question's arc says that it should."""
        anchor = self.pairs[asked].variable
        recast = self.predications[anchor].pos != self.question.content[asked].pos
        if self.quotient.equal(anchor, variable):
            # "Ana, the founder" has the ARG1 of "founded".
            return float(arc.role == EQUALS or (recast and arc.role == "ARG1"))
        return max((_role_agreement(arc, found, recast) for found in self.quotient.arcs(anchor, variable)), default=0)

    def fit(self, variable: int) -> float:
        word = self.predications[variable]
        return self.matcher.fit(word.entity, word.predicate)

    def fills(self, variable: int) -> float:
        """How well a variable has the place in this graph that the open variable has in the question's."""
        if self.is_barred(variable):
            return 0.0
        arcs = ((asked, arc) for asked, arc in self.matcher.open_arcs if asked in self.pairs)
        best = max((self._agreement(asked, arc, variable) for asked, arc in arcs), default=0)
        if (focus := self.question.focus) in self.pairs and self.pairs[focus].variable != variable:
            best = max(best, self._agreement(focus, Arc(EQUALS, True), variable))
            if self.predications[self.pairs[focus].variable].pos == "v":
                best = max(best, self._agreement(focus, Arc("ARG1", True), variable))
        return best

    def completes(self, variable: int) -> bool:
        """Whether it is of the sort, and in the open role of a main verb whose other arguments are all as asked."""
        verb = self.question.main
        if verb not in self.pairs or variable in self.echoes or not self.fit(variable) or self.fills(variable) < 1:
            return False
        others = [(b, role) for a, b, role in self.matcher.edges if a == verb and role in CORE_ROLES]
        agreed = [
            b in self.pairs and self._agreement(verb, Arc(role, True), self.pairs[b].variable) == 1
            for b, role in others
            if b != self.question.open
        ]
        return bool(agreed) and all(agreed) and bool(self.quotient.arcs(self.pairs[verb].variable, variable))

    def is_barred(self, variable: int) -> bool:
        """Whether it would answer, if the sentence did not deny or turn round what was asked."""
        verb = self.question.main
        if not self.conflict or verb not in self.pairs:
            return False
        found = self.quotient.arcs(self._verb, variable)
        if self.conflict == "reversal":
            return any(arc.governs and arc.role in self._taken_role for arc in found)
        for asked in (arc for governor, arc in self.matcher.open_arcs if governor == verb):
            if asked in found or (asked.role == "mod" and any(arc.role not in CORE_ROLES for arc in found)):
                return True
        return False

    @cached_property
    def conflict(self) -> str | None:
        """How the sentence contradicts the question's main verb, if it does. A yes/no question wants to hear that."""
        question, verb = self.question, self.question.main
        if question.kind == "yes/no" or verb not in self.pairs or question.content[verb].pos != "v":
            return None
        pair = self.pairs[verb]
        asked, found = question.content[verb], self.predications[pair.variable]
        if found.pos != "v" or pair.relation == "hyponym":
            return None
        if any(role in held for role, held in self._shared.items() if role in CORE_ROLES):
            if pair.relation == "antonym":
                return "antonym" if asked.negated == found.negated else None
            if asked.negated != found.negated:
                return "polarity"
        if pair.relation == "antonym":
            return None
        if self._has_other_subject():
            return "subject"
        return "reversal" if self._taken_role and asked.predicate not in SYMMETRIC else None

    @property
    def _verb(self) -> int:
        """The match of the question's main verb, which must have one."""
        return next(pair.variable for asked, pair in self.pairs.items() if asked == self.question.main)

    @cached_property
    def _arguments(self) -> dict[str, int]:
        """Those of the question's main verb, by role."""
        return {role: argument for _, argument, role in self.question.graph.out_edges(self.question.main, data="role")}

    def _roles_of(self, asked: int) -> set[str]:
        """The roles that the match of one of the question's variables has in the match of its main verb."""
        return {arc.role for arc in self.quotient.arcs(self._verb, self.pairs[asked].variable) if arc.governs}

    @cached_property
    def _shared(self) -> dict[str, set[str]]:
        """The role in the question, and those in the sentence, of each argument that both name."""
        named = (item for item in self._arguments.items() if item[1] in self.pairs and item[1] != self.question.open)
        return {role: self._roles_of(argument) for role, argument in named}

    @cached_property
    def _taken_role(self) -> set[str]:
        """If a named argument has changed places with the subject or the object, the role that it gave up."""
        filled = {role for _, _, role in self.graph.out_edges(self._verb, data="role")}
        asked = TURNING.intersection(self._arguments) | ({"ARG3"} if "ARG2" in self._arguments else set())
        for role, held in self._shared.items():
            swapped = held & asked if role == "ARG1" else held & asked & {"ARG1"}
            if swapped and role in TURNING & filled and role not in held:
                return {role}
        return set()

    def _has_other_subject(self) -> bool:
        """Whether the question names the verb's subject, and the sentence's "he" or "she" is surely someone else."""
        subject = self._arguments.get("ARG1", -1)
        if subject not in self.question.content or not self.question.content[subject].proper:
            return False
        pronouns = (v for _, v, role in self.graph.out_edges(self._verb, data="role") if role == "ARG1")
        asked = _name(self.question.graph, subject)
        for pronoun in (v for v in pronouns if self.predications[v].text.lower() in ("he", "she")):
            heads = [v for v, word in self.predications.items() if word.proper and self.quotient.equal(v, pronoun)]
            name = set().union(*(_name(self.graph, head) for head in heads))
            sure = all(self.graph.nodes[head]["weight"] >= SURE for head in heads)
            if (
                sure
                and name
                and max(len(name), len(asked)) > 1
                and not (asked <= name or name <= asked or asked <= set(self.title))
            ):
                return asked.isdisjoint(name) or len(asked) == len(name)
        return False


def _name(graph: DiGraph, head: int) -> set[str]:
    """The stems of a name's words."""
    parts = [head, *(variable for variable in graph.successors(head) if variable < head)]
    return {word.stem for word in (graph.nodes[part]["predication"] for part in parts) if word.proper}


def _role_agreement(asked: Arc, found: Arc, recast: bool) -> float:
    """`recast` says that a verb was matched with a noun, whose arguments come by "of", "by" and compounding."""
    if asked.governs != found.governs:
        return 0.0
    roles = {asked.role, found.role}
    if len(roles) == 1 or roles == {"ARG1", "by"} or (recast and roles in ({"ARG2", "of"}, {"ARG2", "mod"})):
        return 1.0
    if roles.isdisjoint(CORE_ROLES):
        return 1.0 if "mod" in roles else 0.5
    return 0.0 if "ARG1" in roles else 0.5
