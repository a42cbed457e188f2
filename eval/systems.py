"""The things that are compared, and grids of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import product
from math import prod
from typing import Any

from coref.errors import AnaphoraError, choose
from qa.answering.settings import Settings

RETRIEVERS = {"tantivy": "the index's own search", "rank-bm25": "the plain reference"}
GOLD = "gold"
"""As a resolver's name, it stands for a file of gold links."""
MAX_SYSTEMS = 200


@dataclass(frozen=True, slots=True)
class System:
    name: str
    settings: Settings
    retriever: str = "tantivy"
    gold: bool = False
    """Whether gold links take the resolver's place."""

    @classmethod
    def of(cls, name: str, preset: str = "default", retriever: str = "tantivy", **changes: Any) -> System:
        """A preset, with those changes to its settings that are not None."""
        choose(RETRIEVERS, retriever, "retriever")
        if gold := changes.get("resolver") == GOLD:
            changes["resolver"] = "indexed"
        return cls(name, Settings.of(preset, **changes), retriever, gold)

    def to_json(self) -> dict[str, Any]:
        return {**asdict(self.settings), **({"resolver": GOLD} if self.gold else {}), "retriever": self.retriever}


def grid(**axes: Sequence[Any]) -> list[System]:
    """A system for each combination of the arguments of `System.of`, named after those that vary."""
    values = {axis: list(dict.fromkeys(given)) for axis, given in axes.items() if given}
    if (count := prod(map(len, values.values()))) > MAX_SYSTEMS:
        raise AnaphoraError(f"That grid has {count:,} systems; the limit is {MAX_SYSTEMS}.")
    choices = [dict(zip(values, chosen, strict=True)) for chosen in product(*values.values())]
    varied = [axis for axis in values if len(values[axis]) > 1]
    return [System.of(" ".join(_word(axis, choice[axis]) for axis in varied), **choice) for choice in choices]


def _word(axis: str, value: object) -> str:
    return value if isinstance(value, str) else f"{axis}={value}"
