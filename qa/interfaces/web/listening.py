"""The server's socket, which is bound before the models load so that a bad address is reported at once."""

from __future__ import annotations

import os
import socket
from collections.abc import Callable
from ipaddress import ip_address

import uvicorn
from starlette.types import ASGIApp

from coref.errors import AnaphoraError


def bind(host: str, port: int, token: str | None) -> socket.socket:
    """A socket that is not yet listening. Only a server with a token may be reached from other machines."""
    if token is not None and not (token and token.isascii() and token.isprintable() and token == token.strip()):
        raise AnaphoraError("The token must be printable ASCII, with no space at either end, to fit in a header.")
    try:
        address = ip_address("127.0.0.1" if host == "localhost" else host)
    except ValueError:
        raise AnaphoraError(f"--host takes an IP address or localhost, not {host!r}.") from None
    if not address.is_loopback and not token:
        raise AnaphoraError(f"On {host}, other machines could read your documents. Set QA_TOKEN or --token first.")
    listener = socket.socket(socket.AF_INET6 if address.version == 6 else socket.AF_INET, proto=socket.IPPROTO_TCP)
    try:
        if os.name == "posix":  # On Windows this would let two servers share a port.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((str(address), port))
    except OSError as error:
        listener.close()
        raise AnaphoraError(f"Cannot serve on {host}, port {port}: {error.strerror}. See --host and --port.") from error
    return listener


def run(app: ASGIApp, listener: socket.socket, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. No request is logged, as its address may hold a question."""
    listener.listen()
    host, port, *_ = listener.getsockname()
    announce(f"http://[{host}]:{port}" if listener.family == socket.AF_INET6 else f"http://{host}:{port}")
    config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=10)
    uvicorn.Server(config).run([listener])
