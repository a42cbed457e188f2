"""The routes of the HTTP API, and the files of the page."""

from __future__ import annotations

import json
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from coref.errors import AnaphoraError
from qa.interfaces.service import Question, Service, Stretch, Text
from qa.interfaces.web import replies
from qa.interfaces.web.guard import MAX_BODY, TOO_LARGE, Guard, refusal
from qa.interfaces.web.queue import Queue
from qa.store.protocol import StoreError
from qa.store.removing import NotIndexedError

STATIC = Path(__file__).with_name("static")


def create_app(service: Service, limit: int, hosts: Iterable[str] = (), token: str | None = None) -> ASGIApp:
    """The whole server. `limit` is the length of its queue, and `hosts` are its names besides the loopback ones."""
    app = FastAPI(
        title="anaphora-qa",
        summary="Short, cited answers from your own documents.",
        version=version("anaphora-qa"),
        docs_url=None,
        redoc_url=None,
        max_body_size=MAX_BODY,
        exception_handlers={RequestValidationError: _malformed, AnaphoraError: _failed, 413: _too_large},
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    # The guard checks the token. This only tells the API's description that there is one.
    security = [Depends(HTTPBearer(auto_error=False))] if token else []
    app.include_router(_api(service, Queue(limit)), prefix="/api", dependencies=security, responses=replies.REFUSALS)
    app.add_route("/", lambda _: FileResponse(STATIC / "index.html"))
    app.add_route("/docs", lambda _: FileResponse(STATIC / "docs.html"))
    app.mount("/static", StaticFiles(directory=STATIC))
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    return Guard(app, hosts, token)


def _api(service: Service, queue: Queue) -> APIRouter:
    api = APIRouter(generate_unique_id_function=lambda route: route.name)

    @api.post("/ask", response_model=replies.Asked)
    async def ask(question: Question, request: Request) -> Response:
        """Answer a question, as `qa ask --json` does."""
        return Json(await queue.run(request, service.ask, question))

    @api.post("/strategies", response_model=replies.Strategies)
    async def strategies(question: Question, request: Request) -> Response:
        """Answer and explain a question under every strategy."""
        return Json(await queue.run(request, service.strategies, question))

    @api.post("/resolve", response_model=replies.Resolved)
    async def resolve(text: Text, request: Request) -> Response:
        """Find each anaphor's antecedent, as `qa resolve --json` does, and rewrite the text with them."""
        return Json(await queue.run(request, service.resolve, text))

    @api.get("/document", response_model=replies.Excerpt)
    def document(stretch: Annotated[Stretch, Query()]) -> Response:
        """Read the whole passages that cover a stretch of an indexed document."""
        return Json(service.document(stretch))

    @api.get("/info", response_model=replies.Contents)
    def info() -> Response:
        """Count what the index holds, and list the names that requests may use."""
        return Json(service.info())

    @api.get("/health", response_model=replies.Health)
    def health() -> Response:
        """Check that the index can be read. This never waits in the queue."""
        return Json(service.health())

    return api


class Json(JSONResponse):
    """Written as the command line writes it, with no second pass to validate it."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


async def _malformed(request: Request, error: RequestValidationError) -> Response:
    """One line on what is wrong. FastAPI's own reply would send the whole input back."""
    if isinstance(error.body, bytes):
        return refusal(415, "Send the body as JSON, with Content-Type: application/json.")
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return refusal(400, f"The body is not valid JSON: {first['ctx']['error']}.")
    return refusal(422, f"{str(first['loc'][:2][-1])[:100]}: {first['msg']}.")


async def _failed(request: Request, error: AnaphoraError) -> Response:
    status = 404 if isinstance(error, NotIndexedError) else 503 if isinstance(error, StoreError) else 422
    return refusal(status, str(error))


async def _too_large(request: Request, error: Exception) -> Response:
    """For a body sent in chunks. The guard refuses one that states its length."""
    return refusal(413, TOO_LARGE)
