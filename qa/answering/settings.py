"""The choices that shape an answer, and the presets that make them together."""

from __future__ import annotations

from dataclasses import dataclass, replace

from coref.errors import AnaphoraError, choose
from qa.semantics.strategies import STRATEGIES

MAX_WINDOW = 20
MAX_ANSWERS = 20
MAX_QUESTION = 1000


def check_question(question: str) -> None:
    if not question.strip():
        raise AnaphoraError("The question is empty.")
    if len(question) > MAX_QUESTION:
        raise AnaphoraError(f"The question has {len(question):,} characters; the limit is {MAX_QUESTION:,}.")


@dataclass(frozen=True, slots=True)
class Settings:
    preset: str = "default"
    strategy: str = "selective"
    resolver: str = "learned"
    window: int = 2
    """How many sentences back an antecedent is looked for."""
    features: str = "wordnet-ne"
    """What the matcher may use: `rmrs`, `morph` or `wordnet-ne`, each adding to the one before."""
    weights: str | None = None
    """A folder that `qa train matcher` wrote, for the `paper` preset to use in place of the shipped weights."""
    top: int = 5
    threshold: float = 0.35
    """The confidence below which a question counts as not answered."""

    def __post_init__(self) -> None:
        choose(STRATEGIES, self.strategy, "strategy")
        if self.weights and self.preset != "paper":
            raise AnaphoraError(f"Weights of your own are for the paper preset, not for {self.preset}.")
        if not 0 <= self.window <= MAX_WINDOW:
            raise AnaphoraError(f"The window must be from 0 to {MAX_WINDOW} sentences, not {self.window}.")
        if not 1 <= self.top <= MAX_ANSWERS:
            raise AnaphoraError(f"The number of answers must be from 1 to {MAX_ANSWERS}, not {self.top}.")
        if not 0 <= self.threshold <= 1:
            raise AnaphoraError(f"The threshold must be from 0 to 1, not {self.threshold}.")

    @classmethod
    def of(cls, preset: str = "default", **changes: str | float | None) -> Settings:
        """A preset, with those changes that are not None."""
        given = {name: value for name, value in changes.items() if value is not None}
        return replace(choose(PRESETS, preset, "preset"), **given)  # type: ignore[arg-type]


PRESETS = {
    "default": Settings(),
    "paper": Settings("paper", resolver="lappin-leass", threshold=0.2),
    "thorough": Settings("thorough", resolver="contextual"),
}
