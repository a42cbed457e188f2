"""The `qa` command. Each subcommand is imported only when it is run."""

from __future__ import annotations

import atexit
import gc
import os
import sys
from collections.abc import Mapping, Sequence
from importlib.metadata import entry_points, version
from pkgutil import resolve_name
from types import ModuleType
from typing import NamedTuple

import typer

from coref.errors import AnaphoraError
from qa.interfaces.terminal import warn

COMMANDS = {
    "index": "qa.interfaces.indexing:index",
    "ask": "qa.interfaces.asking:ask",
    "demo": "qa.interfaces.asking:demo",
    "resolve": "qa.interfaces.resolving:resolve",
    "info": "qa.interfaces.indexing:info",
    "remove": "qa.interfaces.indexing:remove",
    "serve": "qa.interfaces.serving:serve",
    "mcp": "qa.interfaces.serving:mcp",
}
PLUGINS = "anaphora_qa.commands"
"""The entry point group through which other packages add commands."""


class Group(NamedTuple):
    help: str
    commands: Mapping[str, str]
    """By name, as `module:object`. The object is a function, a `typer.Typer` or another group."""


def build_app(words: Sequence[str] = ()) -> typer.Typer:
    """The application, with as little of it loaded as this command line needs."""
    commands = COMMANDS
    if not words or words[0] not in commands:
        commands = commands | {point.name: point.value for point in entry_points(group=PLUGINS)}
    return _build(Group("Short, cited answers from your own documents. Try: qa demo", commands), words)


def _build(group: Group, words: Sequence[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(help=group.help)(lambda: None)
    chosen = [name for name in words[:1] if name in group.commands]
    for name in chosen or group.commands:
        command = resolve_name(group.commands[name])
        if isinstance(command, Group):
            command = _build(command if chosen else command._replace(commands={}), words[1:])
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _spare_spacys_commands() -> None:
    """`import spacy` loads its whole command line for one function that we never call: a tenth of our start-up."""
    stand_in = ModuleType("spacy.cli.info")
    vars(stand_in)["info"] = None
    sys.modules.setdefault(stand_in.__name__, stand_in)


def main() -> None:
    # The parser's matrices are small: more BLAS threads would only take the cores from the encoders.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    # Imports and models make many objects that all stay: looking for cycles among them is time lost, also at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    _spare_spacys_commands()
    if sys.argv[1:] == ["--version"]:
        print("anaphora-qa", version("anaphora-qa"))
        return
    try:
        build_app(sys.argv[1:])(prog_name="qa")
    except AnaphoraError as error:
        warn(f"Error: {error}")
        sys.exit(1)
