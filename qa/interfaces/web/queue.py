"""Taking turns at the models."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request

T = TypeVar("T")

CLIENT_CLOSED_REQUEST = 499
AT_ONCE = 2
"""One question spreads over the cores, but leaves some idle while it parses. A second fills those gaps."""


class Queue:
    """Runs jobs in their order of arrival, and refuses to hold more than `limit`."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.length = 0
        self._turn = asyncio.Semaphore(AT_ONCE)
        # Always the same threads: the allocator keeps a heap for each thread that has run a model.
        self._threads = ThreadPoolExecutor(AT_ONCE)

    async def run(self, request: Request, job: Callable[..., T], *arguments: object) -> T:
        if self.length >= self.limit:
            detail = f"The server is busy, with {self.length} in its queue. Try again in a moment."
            raise HTTPException(503, detail, {"Retry-After": "1"})
        self.length += 1
        try:
            async with self._turn:
                if await request.is_disconnected():
                    raise HTTPException(CLIENT_CLOSED_REQUEST, "Nobody waits for this answer any more.")
                return await asyncio.wrap_future(self._threads.submit(job, *arguments))
        finally:
            self.length -= 1
