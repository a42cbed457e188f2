"""The server: what HTTP adds to a question, sixteen clients at once, and requests made up from its description."""

from __future__ import annotations

import json
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated, Any, NamedTuple

import psutil
import typer

from coref.errors import AnaphoraError
from eval.benchmarks.processes import QA
from eval.benchmarks.scale import NQ
from eval.questions import read_questions
from eval.training.sets import DataArgument
from qa.index import Index
from qa.interfaces.terminal import print_json

FIRST_QUESTION = "Who built the first models, and when did they load them?"
"""Is asked before any timing, to load whatever is loaded on first use."""
CLIENTS = 16


class Server(NamedTuple):
    process: psutil.Process
    port: int

    def post(self, route: str, body: dict[str, Any]) -> tuple[int, dict[str, Any]]:
        """The status and the reply, over a new connection."""
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("POST", f"/api/{route}", json.dumps(body), {"Content-Type": "application/json"})
            response = connection.getresponse()
            return response.status, json.load(response) if response.status != 500 else {}

    def call(self, route: str, body: dict[str, Any]) -> dict[str, Any]:
        status, reply = self.post(route, body)
        if status != 200:
            raise AnaphoraError(f"The server answered {status} to {route}: {reply}")
        return reply


@contextmanager
def served(*options: str | Path) -> Iterator[Server]:
    """A `qa serve` process on a free loopback port."""
    with psutil.Popen([*QA, "serve", "--port", "0", *options], stderr=subprocess.PIPE, text=True) as process:
        reader = ThreadPoolExecutor(1)
        try:
            line = ""
            for line in process.stderr:
                if address := re.search(r"http://127\.0\.0\.1:(\d+)", line):
                    reader.submit(sys.stderr.writelines, process.stderr)
                    yield Server(process, int(address[1]))
                    return
            raise AnaphoraError(f"The server did not start: {line.strip()}")
        finally:
            if process.poll() is None:
                process.terminate()
            reader.shutdown()


def serving(
    data: DataArgument,
    seconds: Annotated[float, typer.Option(min=1, help="How long the sixteen clients keep asking.")] = 120,
    limit: Annotated[int, typer.Option(min=CLIENTS, help="How many of nq's dev questions to ask.")] = 100,
    examples: Annotated[int, typer.Option(min=1, help="How many requests schemathesis makes up for a route.")] = 50,
) -> None:
    """HTTP's overhead, sixteen clients against one, and a schemathesis run. Example: qa bench serving DATA"""
    questions = [question.text for question in read_questions(data / "qa/nq/dev.jsonl")[:limit]]
    with TemporaryDirectory() as scratch:
        index = Index(scratch)
        index.add(data / NQ)
        with served("--index", scratch) as server:
            added, expected = overhead(index, server, questions)
            loaded = load(server, expected, seconds)
            print_json({"overhead": added, "load": loaded, "schemathesis": fuzz(server, examples, scratch)})


def overhead(index: Index, server: Server, questions: Sequence[str]) -> tuple[dict[str, float], dict[str, Any]]:
    """Ask each question in this process and over HTTP, taking turns to go first. Also gives this process's answers."""
    ways = {
        "python": lambda question: index.ask(question).to_json(),
        "http": lambda question: server.call("ask", {"question": question}),
    }
    for ask in ways.values():
        ask(FIRST_QUESTION)
    taken: dict[str, list[float]] = {way: [] for way in ways}
    replies: dict[str, list[dict[str, Any]]] = {way: [] for way in ways}
    for number, question in enumerate(questions):
        for way in sorted(ways, reverse=number % 2 == 1):
            start = time.perf_counter()
            replies[way].append(ways[way](question))
            taken[way].append(time.perf_counter() - start)
    outside = [whole - reply["seconds"] for whole, reply in zip(taken["http"], replies["http"], strict=True)]
    figures = {
        "python_ms": 1000 * median(taken["python"]),
        "http_ms": 1000 * median(taken["http"]),
        "added": median(http / python for http, python in zip(taken["http"], taken["python"], strict=True)) - 1,
        "outside_the_question_ms": 1000 * median(outside),
    }
    return figures, {reply["question"]: _essence(reply) for reply in replies["python"]}


def load(server: Server, expected: dict[str, str], seconds: float) -> dict[str, Any]:
    """One client and then sixteen ask all the questions, in whole rounds so that both do the same work."""

    def outcome(question: str) -> str:
        status, reply = server.post("ask", {"question": question})
        if status != 200:
            return str(status)
        return "same" if _essence(reply) == expected[question] else "different"

    def crowd(clients: int, duration: float) -> dict[str, Any]:
        start, replies, memory = time.monotonic(), Counter[str](), []
        with ThreadPoolExecutor(clients) as threads:
            while (taken := time.monotonic() - start) < duration:
                replies.update(threads.map(outcome, expected))
                memory.append(round(server.process.memory_info().rss / 1e6))
        return {"replies": replies, "per_second": replies.total() / taken, "mb_after_each_round": memory}

    one, many = crowd(1, seconds / 4), crowd(CLIENTS, seconds)
    return {"one": one, "sixteen": many, "throughput_ratio": many["per_second"] / one["per_second"]}


def _essence(reply: dict[str, Any]) -> str:
    return json.dumps([reply["answered"], reply["answers"], reply["sentences"]])


def fuzz(server: Server, examples: int, scratch: str) -> dict[str, Any]:
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    options = "--checks", checks, "--max-examples", str(examples), "--seed", "0", "--no-color"
    command = sys.executable, "-m", "schemathesis.cli", "run", f"http://127.0.0.1:{server.port}/openapi.json", *options
    run = subprocess.run(command, cwd=scratch, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if not (requests := re.search(r"(\d+) generated", run.stdout)):
        raise AnaphoraError(f"schemathesis, which comes with anaphora-qa[dev], did not run: {run.stderr[-300:]}")
    return {"requests": int(requests[1]), "passed": not run.returncode} | (
        {"report": run.stdout} if run.returncode else {}
    )
