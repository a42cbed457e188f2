"""The one base exception of `coref`, `qa` and `eval`."""

from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


class AnaphoraError(Exception):
    """A fault that the user can mend. Its message is one line that says how."""


def choose(table: Mapping[str, T], name: str, family: str) -> T:
    """The entry of a table of names, or an error that lists the choices."""
    if name not in table:
        raise AnaphoraError(f"Unknown {family} {name!r}. Choose from: {', '.join(table)}.")
    return table[name]
