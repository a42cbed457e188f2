"""What speaks for a phrase as the value of a question's open variable."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from coref import wordnet
from qa.semantics import sorts
from qa.semantics.equalities import Arc
from qa.semantics.matching import Match
from qa.semantics.phrases import FORMS, Filler

if TYPE_CHECKING:
    from spacy.tokens import Span

ENTITY_GROUPS = {
    "person": {"PERSON"},
    "organisation": {"ORG"},
    "place": {"GPE", "LOC", "FAC"},
    "date": {"DATE", "TIME"},
    "number": {"CARDINAL", "ORDINAL"},
    "amount": {"MONEY", "PERCENT", "QUANTITY"},
    "people": {"NORP", "LANGUAGE"},
    "other_name": {"NAME", "WORK_OF_ART", "EVENT", "LAW", "PRODUCT"},
}
ROLE_GROUPS = {
    "ARG1": {"ARG1", "by"},
    "ARG2": {"ARG2", "ARG3", "as"},
    "location": {"in", "on", "at", "near"},
    "of": {"of"},
    "mod": {"mod"},
}
UNREACHED = 8
MAX_BYTES = 50


class Binder:
    """Describes the fillers of one match by named features, for a scorer to weigh."""

    def __init__(self, match: Match, target: Span) -> None:
        self.match = match
        self.target = target
        question, pairs = match.question, match.pairs
        self.focus = pairs[question.focus].variable if question.focus in pairs else None
        self.main = pairs[question.main].variable if question.main in pairs else None
        self.anchors = [(pair.variable, match.matcher.shares[asked] * pair.strength) for asked, pair in pairs.items()]
        self.distances = {variable: match.quotient.distances(variable) for variable, _ in self.anchors}
        self.asks = {
            **{f"asks_{sort}": float(match.matcher.sort == sort) for sort in (sorts.ANY, *sorts.ENTITIES)},
            "asks_where": float(question.word == "where"),
            "asks_who": float(question.word == "who"),
            "has_focus": float(question.focus is not None),
            "focus_matched": float(self.focus is not None),
            "main_matched": float(self.main is not None),
        }
        own = (variable for variable in reversed(match.predications) if variable >= target.start)
        self.anaphors = {match.quotient.name(variable): variable for variable in own}
        self._places: dict[int, dict[str, float]] = {}

    def select(self, fillers: Iterable[Filler]) -> list[Filler]:
        """Those that can be bound. Where the roles alone settle the variable, only its phrases can."""
        admitted = list(filter(self._admits, fillers))
        return [filler for filler in admitted if self._is_settled(filler.variable)] or admitted

    def _is_settled(self, variable: int) -> bool:
        """By the main verb's roles, or by being of the very sort and equal to what the answer is said to be."""
        match, opened = self.match, self.match.question.open
        if opened is None or variable in match.echoes:
            return False
        said = (pair.variable for asked, pair in match.pairs.items() if match.matcher.quotient.equal(asked, opened))
        is_equal = any(other != variable and match.quotient.equal(other, variable) for other in said)
        return match.completes(variable) or (is_equal and match.fit(variable) == 1)

    def _admits(self, filler: Filler) -> bool:
        """This is where named entities filter, as in the paper."""
        match = self.match
        word = match.predications.get(filler.variable)
        if word is None or word.pos is None or match.is_barred(filler.variable):
            return False
        # "The 15 countries" says no more than "countries" to the question "What country...?".
        counts = filler.variable == self.focus and match.question.sort not in sorts.NUMERIC
        inside = match.predications.keys() & range(filler.start, filler.end)
        words = {
            v for v in inside if not (counts and v < filler.variable and match.predications[v].entity == "CARDINAL")
        }
        if words <= match.echoes and not match.question.offers_choice:
            return False
        # Only "How many...?" names the unit itself.
        lacks_unit = filler.form == "number" and match.question.sort != "count"
        return not (lacks_unit or sorts.clashes(match.matcher.sort, filler.entity))

    def describe(self, filler: Filler) -> dict[str, float]:
        if filler.variable not in self._places:
            self._places[filler.variable] = self._place(filler.variable)
        return {**self.asks, **self._places[filler.variable], **self._wording(filler)}

    def _place(self, variable: int) -> dict[str, float]:
        """Where a variable stands in the graph."""
        match, quotient = self.match, self.match.quotient
        name = quotient.name(variable)
        steps = {anchor: found.get(name, UNREACHED) for anchor, found in self.distances.items() if anchor != variable}
        governed = {arc.role for arcs in quotient.neighbours(variable).values() for arc in arcs if not arc.governs}
        modifies = self.focus is not None and Arc("mod", True) in quotient.arcs(self.focus, variable)
        return {
            "fills": match.fills(variable),
            "focus_fills": match.fills(self.focus) if self.focus is not None and modifies else 0.0,
            "modifies_focus": float(modifies),
            "equals_focus": float(self.focus is not None and steps.get(self.focus) == 0),
            "is_focus": float(variable == self.focus),
            "kind_of_focus": self._is_kind_of_focus(variable),
            "is_echo": float(variable in match.echoes),
            "equals_echo": float(0 in steps.values()),
            "graph_nearness": sum(share / (1 + steps[anchor]) for anchor, share in self.anchors if anchor in steps),
            "nearest": 1 / max(min(steps.values(), default=UNREACHED), 1),
            "main_nearness": 0.0 if self.main is None else 1 / max(steps.get(self.main, UNREACHED), 1),
            "outside": float(variable < self.target.start and name not in self.anaphors),
            "conjunct": float("and" in governed),
            **{f"role_{group}": float(not roles.isdisjoint(governed)) for group, roles in ROLE_GROUPS.items()},
        }

    def _is_kind_of_focus(self, variable: int) -> float:
        question, word = self.match.question, self.match.predications[variable]
        if question.focus is None or "hyponym" not in self.match.matcher.enabled or variable in self.match.echoes:
            return 0.0
        noun = word.text if word.proper else word.predicate
        return float(wordnet.steps_up(noun, question.content[question.focus].predicate) is not None)

    def _wording(self, filler: Filler) -> dict[str, float]:
        """What a phrase is made of, and where it stands in the text."""
        match, doc = self.match, self.target.doc
        start, end, variable, form, entity = filler
        words = [match.predications[number] for number in range(start, end) if number in match.predications]
        echoes = len(match.echoes.intersection(range(start, end)))
        # An antecedent stands where its anaphor does.
        anaphor = self.anaphors.get(match.quotient.name(variable)) if start < self.target.start else None
        left, right = (start, end) if anaphor is None else (anaphor, anaphor + 1)
        gaps = [(max(left - anchor, anchor - right + 1), share) for anchor, share in self.anchors]
        entity = entity if "sorts" in match.matcher.enabled else ""
        following = doc[end] if end < len(doc) else None
        return {
            "fit": match.matcher.fit(entity, match.predications[variable].predicate),
            "echoed": echoes / max(len(words), 1),
            "chosen": float(echoes == len(words)),
            "holds_focus": float(self.focus is not None and start <= self.focus < end),
            "text_nearness": sum(share / (1 + gap) ** 0.5 for gap, share in gaps if gap > 0),
            "after_anchor": sum(share for anchor, share in self.anchors if 0 < left - anchor <= 3),
            "before_anchor": sum(share for anchor, share in self.anchors if 0 <= anchor - right < 3),
            "single": float(end - start == 1),
            "length": (end - start) ** 0.5,
            "too_long": float(doc[end - 1].idx + len(doc[end - 1]) - doc[start].idx > MAX_BYTES),
            "proper": sum(word.text[0].isupper() for word in words) / max(len(words), 1),
            "digits": float(any(word.text[0].isdigit() for word in words)),
            "has_year": float(
                any(word.entity == "DATE" and len(word.text) == 4 and word.text.isdigit() for word in words)
            ),
            "cuts_entity": float(doc[start].ent_iob_ == "I" and start - 1 in match.predications)
            + float(following is not None and following.ent_iob_ == "I"),
            "ends_clause": float(following is None or following.is_punct),
            "before_of": float(following is not None and following.lower_ == "of"),
            "before_and": float(following is not None and following.lower_ in ("and", "or")),
            **{f"form_{name}": float(form == name) for name in sorted(FORMS)},
            **{f"entity_{group}": float(entity in types) for group, types in ENTITY_GROUPS.items()},
        }
