"""The `qa` command. Each subcommand is imported only when it is run."""

from __future__ import annotations

import os
import sys
from importlib.metadata import EntryPoint, entry_points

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
"""Each is a function or a `typer.Typer`. Other packages add theirs to the entry point group below."""
GROUP = "anaphora_qa.commands"


def build_app(wanted: str | None = None) -> typer.Typer:
    """The application with only the wanted command, or with all of them if there is none of that name."""
    points = {name: EntryPoint(name, value, GROUP) for name, value in COMMANDS.items()}
    if wanted not in points:
        points |= {point.name: point for point in entry_points(group=GROUP)}
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(help="Short, cited answers from your own documents. Try: qa demo")(lambda: None)
    for name in [wanted] if wanted in points else points:
        command = points[name].load()
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    # The parser's matrices are small: more BLAS threads would only take the cores from the encoders.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        build_app(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="qa")
    except AnaphoraError as error:
        warn(f"Error: {error}")
        sys.exit(1)
