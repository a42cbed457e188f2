"""`qa serve` and `qa mcp`."""

from __future__ import annotations

from typing import Annotated

import typer

from qa.interfaces.asking import DocsOption, OneIndexOption, open_index
from qa.interfaces.terminal import warn


def serve(
    index: OneIndexOption = None,
    docs: DocsOption = None,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any but a loopback one needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option(metavar="SECRET", envvar="QA_TOKEN", help="What callers must send as a bearer token.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another name that the server goes by. May be repeated.")
    ] = None,
    queue: Annotated[int, typer.Option(metavar="N", min=1, help="How many questions may be in hand at once.")] = 32,
) -> None:
    """Serve the web page and the HTTP API. Example: qa serve --docs notes/"""
    from qa.interfaces.service import Service
    from qa.interfaces.web.app import create_app
    from qa.interfaces.web.listening import bind, run

    with bind(host, port, token) as listener:
        service = Service(open_index(index, docs), docs)
        service.warm_up()
        app = create_app(service, queue, [host, *(allow_host or ())], token)
        run(app, listener, lambda address: warn(f"Serving on {address} (Ctrl-C to stop)"))


def mcp(index: OneIndexOption = None, docs: DocsOption = None) -> None:
    """Serve tools to an MCP client, over standard input and output. Example: qa mcp --docs notes/"""
    from qa.interfaces.mcp_server import create_server
    from qa.interfaces.service import Service

    create_server(Service(open_index(index, docs), docs)).run()
