"""A graph as it reads once equal variables are one."""

from __future__ import annotations

from typing import NamedTuple

import networkx as nx

from qa.semantics.graphs import EQUALS

CORE_ROLES = {"ARG1", "ARG2", "ARG3"}


class Arc(NamedTuple):
    """A role between two variables, seen from the first."""

    role: str
    governs: bool


class Quotient:
    """Apposition, copulas and anaphoric links all make equalities, so here none differs from the others."""

    def __init__(self, graph: nx.DiGraph) -> None:
        edges = list(graph.edges(data="role"))
        classes = nx.utils.UnionFind()
        for a, b, role in edges:
            if role == EQUALS:
                classes.union(a, b)
        self._names = {variable: classes[variable] for variable in list(classes)}
        self._arcs: dict[int, dict[int, set[Arc]]] = {}
        for a, b, role in edges:
            if (a := self.name(a)) != (b := self.name(b)):
                self._arcs.setdefault(a, {}).setdefault(b, set()).add(Arc(role, True))
                self._arcs.setdefault(b, {}).setdefault(a, set()).add(Arc(role, False))

    def name(self, variable: int) -> int:
        """The one variable that stands for all that equal this one."""
        return self._names.get(variable, variable)

    def equal(self, a: int, b: int) -> bool:
        return self.name(a) == self.name(b)

    def neighbours(self, variable: int) -> dict[int, set[Arc]]:
        return self._arcs.get(self.name(variable), {})

    def arcs(self, a: int, b: int) -> set[Arc]:
        return self.neighbours(a).get(self.name(b), set())

    def closeness(self, a: int, b: int) -> float:
        """1 for variables that are equal or share a role, a half for those with one between them."""
        if self.equal(a, b) or self.name(b) in self.neighbours(a):
            return 1.0
        return 0.0 if self.neighbours(a).keys().isdisjoint(self.neighbours(b)) else 0.5

    def distances(self, variable: int) -> dict[int, int]:
        """How many roles away each variable is, by `name`."""
        frontier = {self.name(variable)}
        found: dict[int, int] = {}
        distance = 0
        while frontier:
            found |= dict.fromkeys(frontier, distance)
            frontier = {other for one in frontier for other in self._arcs.get(one, ()) if other not in found}
            distance += 1
        return found
