"""What every command shares: printing documents' text safely, progress, and the usual options."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

DEFAULT_INDEX = ".qa-index"

IndexOption = Annotated[str, typer.Option("--index", metavar="DIR", help="The index: a folder, or an OpenSearch URL.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, one line for each result.")]

_CONTROLS = [*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_VISIBLE = {code: ascii(chr(code))[1:-1] for code in _CONTROLS if not chr(code).isspace() or 0x1C <= code <= 0x1F}


def printable(text: str) -> str:
    """Text on one line, with control codes spelled out so that a terminal shows them and does not obey them."""
    return " ".join(text.translate(_VISIBLE).split()).encode(errors="backslashreplace").decode()


def print_json(row: dict[str, Any]) -> None:
    print(json.dumps(row), flush=True)


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr)


@contextmanager
def progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error, if that is a terminal. Call what it yields with the work done and the total."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
