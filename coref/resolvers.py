"""The table of resolvers. Nothing heavy is imported until one is loaded."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from coref.errors import AnaphoraError, choose
from coref.links import Encoder, Link, Resolver

if TYPE_CHECKING:
    from spacy.tokens import Doc

WEIGHTS = Path(__file__).with_name("weights")
PAPERS_WINDOW = 2


class Entry(NamedTuple):
    chooser: str | None
    """The function that chooses the antecedents of a `Discourse`'s pronouns."""
    window: int | None = PAPERS_WINDOW


RESOLVERS = {
    "none": Entry(None),
    "recent": Entry("coref.baselines:most_recent"),
    "random": Entry("coref.baselines:at_random"),
    "lappin-leass": Entry("coref.lappin_leass:choose"),
    "mars": Entry("coref.mars:choose"),
    "mars-ga": Entry("coref.mars:choose"),
    "learned": Entry("coref.learned:choose", window=None),
    "contextual": Entry("coref.contextual:choose", window=None),
}
DEFAULT = "learned"


class NoResolver:
    def resolve(self, doc: Doc) -> Sequence[Link]:
        return []


def load_resolver(
    name: str = DEFAULT,
    *,
    window: int | None = None,
    it_filter: bool | None = None,
    encoder: Callable[[Path | None], Encoder] | None = None,
) -> Resolver:
    """A resolver from the table, MARS with the values in a `.json` file, or your own as `module:object`.

    `window` is how many sentences back a pronoun looks; a chain of pronouns leads further. The papers' resolvers take
    two, and the trained ones weigh distance instead. `it_filter` leaves a non-nominal "it" unresolved, and is on except
    for your own resolver. `encoder` loads what `contextual` reads through, given its adapter.
    """
    if window is not None and window < 0:
        raise AnaphoraError(f"The window is a number of sentences, 0 or more, not {window}.")
    tuned = WEIGHTS / "mars-ga.json" if name == "mars-ga" else Path(name) if name.lower().endswith(".json") else None
    if not tuned and ":" in name:
        return _users_own(name, bool(it_filter))
    entry = choose(RESOLVERS, "mars" if tuned else name, "resolver")
    if entry.chooser is None:
        return NoResolver()
    from coref import confidence, mars
    from coref.pipeline import Pipeline

    chooser = resolve_name(entry.chooser)
    if tuned:
        values, calibration = mars.read_values(tuned)
        chooser = partial(chooser, values=values)
    else:
        calibration = confidence.calibration(name)
    if name == "contextual":
        if encoder is None:
            raise AnaphoraError("The contextual resolver needs an encoder: pass qa.neural.encoder.load_encoder.")
        chooser = partial(chooser, encoder=encoder(WEIGHTS / "contextual-adapter.safetensors"))
    return Pipeline(chooser, calibration, entry.window if window is None else window, it_filter is not False)


def _users_own(name: str, it_filter: bool) -> Resolver:
    """The object is a resolver, or a class or function that makes one."""
    try:
        found = resolve_name(name)
        if isinstance(found, type) or (callable(found) and not hasattr(found, "resolve")):
            found = found()
    except (ImportError, AttributeError, ValueError, TypeError, SyntaxError) as error:
        raise AnaphoraError(f"Cannot load the resolver {name}: {error}. Is its module on PYTHONPATH?") from error
    if not callable(getattr(found, "resolve", None)):
        raise AnaphoraError(f"{name} is no resolver: it needs a method resolve(doc) that returns links.")
    if it_filter:
        from coref.nonnominal import ItFiltered

        return ItFiltered(found)
    return found
