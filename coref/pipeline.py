"""From a parsed document to its links, around any one way of choosing the antecedents of pronouns."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from coref.confidence import AS_IT_IS, Calibration, precision
from coref.discourse import Choices, Discourse
from coref.links import Link

if TYPE_CHECKING:
    from spacy.tokens import Doc


@dataclass(frozen=True, slots=True)
class Pipeline:
    choose: Callable[[Discourse], Choices]
    calibration: Calibration = AS_IT_IS
    window: int | None = None
    it_filter: bool = True

    def resolve(self, doc: Doc) -> list[Link]:
        if not len(doc):
            return []
        discourse = Discourse(doc, self.window, self.it_filter)
        mention = discourse.mention
        links = {
            number: Link(mention(number), mention(antecedent), precision(rule), kind)
            for number, antecedent, kind, rule in [*discourse.names, *discourse.descriptions]
            if rule != "same name"
        }
        links |= {number: Link(mention(number), None, sure) for number, sure in discourse.non_nominal.items()}
        choices = self.choose(discourse) if discourse.pronouns else {}
        strengths, accuracies = self.calibration
        confidences = np.interp([choice.strength for choice in choices.values()], strengths, accuracies).tolist()
        for (number, choice), confidence in zip(choices.items(), confidences, strict=True):
            links[number] = Link(mention(number), mention(choice.antecedent), confidence)
        links |= {number: Link(mention(number), None, 0.0) for number in discourse.pronouns if number not in choices}
        return sorted(links.values(), key=lambda link: link.anaphor.start)
