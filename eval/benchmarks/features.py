"""Every feature through every interface that offers it, at a small size and at ten times that."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property, partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Annotated, Any, NamedTuple

import psutil
import typer

from coref.errors import AnaphoraError, choose
from coref.resolvers import DEFAULT
from eval.benchmarks.processes import QA, run
from eval.benchmarks.scale import NQ
from eval.benchmarks.serving import FIRST_QUESTION, served
from eval.benchmarks.specimens import WRITERS, Record, prose
from eval.comparison import Comparison
from eval.experiment import run_systems
from eval.questions import read_questions
from eval.systems import System, grid
from eval.training.sets import DataArgument
from qa.files.formats import read
from qa.index import Index
from qa.interfaces.resolving import resolve_plain
from qa.interfaces.terminal import print_json
from qa.semantics.strategies import STRATEGIES
from qa.store.sync import SETTLED_SECONDS

SCALES = 1, 10
PARAGRAPHS = 800
"""Of nq, in the smaller index that questions are asked of."""
ENOUGH_SECONDS = 0.6
"""A step is repeated until it has had this long, and its best time counts."""

Caller = Callable[[str, dict[str, Any]], object]
_qa = partial(run, *QA)


class Workload:
    """The inputs and the servers at one scale. Each is made when a feature first needs it."""

    def __init__(self, data: Path, scale: int, stack: ExitStack) -> None:
        self.data, self.scale, self._stack = data, scale, stack
        self.folder = Path(stack.enter_context(TemporaryDirectory()))

    def records(self, path: str, number: int) -> list[Record]:
        documents = islice(read(self.data / path), number)
        return [{"id": one.origin.id, "title": one.origin.title, "text": one.text} for one in documents]

    def articles(self, number: int) -> list[Record]:
        return self.records("wikipedia/part-0.jsonl.gz", number)

    def questions(self, number: int) -> Path:
        """A file of nq's questions. A larger scale repeats those of the smallest, since questions differ in cost."""
        held = {record["id"] for record in self.records(NQ, PARAGRAPHS)}
        asked = (one for one in read_questions(self.data / "qa/nq/dev.jsonl") if held.intersection(one.docs))
        chosen = islice(cycle(islice(asked, max(number // self.scale, 1))), number)
        rows = [{"id": n, "question": one.text, "answers": one.answers} for n, one in enumerate(chosen, 1)]
        WRITERS["jsonl"](path := self.folder / "questions.jsonl", rows)
        return path

    @cached_property
    def location(self) -> Path:
        WRITERS["jsonl"](self.folder / "nq.jsonl", self.records(NQ, PARAGRAPHS * self.scale))
        index = Index(self.folder)
        index.add(self.folder / "nq.jsonl")
        index.ask(FIRST_QUESTION)
        return self.folder

    @cached_property
    def http(self) -> Caller:
        return self._warmed(_http_client(self.location))

    @cached_property
    def mcp(self) -> Caller:
        return self._warmed(_mcp_client(self.location))

    def _warmed(self, client: AbstractContextManager[Caller]) -> Caller:
        call = self._stack.enter_context(client)
        call("ask", {"question": FIRST_QUESTION})
        return call


Steps = dict[str, Callable[[], object]]
"""One piece of work, by interface."""


def _index(suffix: str, work: Workload, size: int) -> Steps:
    WRITERS[suffix](path := work.folder / f"articles.{suffix}", work.articles(size))
    return {
        "python": lambda: Index(mkdtemp(dir=work.folder)).add(path),
        "command": lambda: _qa("index", path, "--index", mkdtemp(dir=work.folder)),
    }


def _sync(work: Workload, size: int) -> Steps:
    (folder := work.folder / "files").mkdir()
    for number, record in enumerate(work.records(NQ, size)):
        (folder / f"{number}.txt").write_text(record["text"], encoding="utf-8")
    time.sleep(SETTLED_SECONDS)
    index = Index(location := mkdtemp(dir=work.folder))
    index.add(folder)

    def edited(update: Callable[[], object]) -> object:
        (folder / "0.txt").write_text(f"This was edited at {time.time_ns()}.", encoding="utf-8")
        return update()

    return {
        "python": partial(edited, index.update),
        "command": partial(edited, partial(_qa, "index", "--index", location)),
    }


def _ask(work: Workload, size: int) -> Steps:
    return _batch(work, 1)


def _batch(work: Workload, size: int) -> Steps:
    path, index, http, mcp = work.questions(size), Index(work.location), work.http, work.mcp
    questions = [question.text for question in read_questions(path)]
    return {
        "python": lambda: [index.ask(question) for question in questions],
        "command": lambda: _qa("ask", "--questions", path, "--index", work.location, "--json"),
        "http": lambda: [http("ask", {"question": question}) for question in questions],
        "mcp": lambda: [mcp("ask", {"question": question}) for question in questions],
    }


def _resolve(work: Workload, size: int) -> Steps:
    text, http, mcp = prose(work.articles(20))[:size], work.http, work.mcp
    (path := work.folder / "prose.txt").write_text(text, encoding="utf-8")
    return {
        "python": lambda: resolve_plain(text, DEFAULT),
        "command": lambda: _qa("resolve", path, "--json"),
        "http": lambda: http("resolve", {"text": text}),
        "mcp": lambda: mcp("resolve", {"text": text}),
    }


def _eval(work: Workload, size: int) -> Steps:
    path, index = work.questions(size), Index(work.location)
    return {
        "python": lambda: run_systems(index, read_questions(path), [System.of("")])[0].summary(0),
        "command": lambda: _qa("eval", path, "--index", work.location, "--fresh"),
    }


def _compare(work: Workload, size: int) -> Steps:
    path, index, systems = work.questions(size), Index(work.location), grid(strategy=list(STRATEGIES))
    return {
        "python": lambda: Comparison.of(run_systems(index, read_questions(path), systems), systems[0].name).table(),
        "command": lambda: _qa("compare", path, "--index", work.location, "--fresh"),
    }


def _serve(work: Workload, size: int) -> Steps:
    request, location = {"question": read_questions(work.questions(1))[0].text}, work.location

    def first_answer(connect: Callable[[Path], AbstractContextManager[Caller]]) -> object:
        with connect(location) as call:
            return call("ask", request)

    return {"http": partial(first_answer, _http_client), "mcp": partial(first_answer, _mcp_client)}


class Feature(NamedTuple):
    prepare: Callable[[Workload, int], Steps]
    size: int
    unit: str


FEATURES = {
    **{f"index-{suffix}": Feature(partial(_index, suffix), 20, "articles in one file") for suffix in WRITERS},
    "sync": Feature(_sync, 200, "files, one edited"),
    "serve": Feature(_serve, PARAGRAPHS, "paragraphs; from start to first answer"),
    "ask": Feature(_ask, PARAGRAPHS, "paragraphs; one question"),
    "batch": Feature(_batch, 5, "questions"),
    "resolve": Feature(_resolve, 4000, "characters"),
    "eval": Feature(_eval, 5, "questions"),
    "compare": Feature(_compare, 3, "questions, every strategy"),
}


def features(
    data: DataArgument,
    only: Annotated[list[str] | None, typer.Option(metavar="NAME", help=f"Any of {', '.join(FEATURES)}.")] = None,
) -> None:
    """Time each feature and interface at two sizes, a JSON line for each. Example: qa bench features DATA"""
    chosen = {name: choose(FEATURES, name, "feature") for name in only or FEATURES}
    with ExitStack() as stack:
        workloads = [Workload(data, scale, stack) for scale in SCALES]
        for name, (prepare, size, unit) in chosen.items():
            sizes = [size * work.scale for work in workloads]
            steps = [prepare(work, size * work.scale) for work in workloads]
            for interface in steps[0]:
                seconds, cpu = zip(*(_best_cost(step[interface]) for step in steps), strict=True)
                row = {"feature": name, "interface": interface, "sizes": sizes, "unit": unit}
                print_json(row | {"seconds": seconds, "cpu_seconds": cpu, "growth": round(seconds[1] / seconds[0], 1)})


def _best_cost(step: Callable[[], object]) -> tuple[float, float]:
    """Wall and CPU seconds."""
    costs: list[tuple[float, float]] = []
    while sum(seconds for seconds, _ in costs) < ENOUGH_SECONDS:
        cpu, start = _cpu_seconds(), time.perf_counter()
        step()
        costs.append((round(time.perf_counter() - start, 4), round(_cpu_seconds() - cpu, 2)))
    return min(costs)


def _cpu_seconds() -> float:
    """Of this process and all below it, alive or ended."""
    processes = psutil.Process(), *psutil.Process().children(recursive=True)
    return sum(sum(process.cpu_times()[:4]) for process in processes)


@contextmanager
def _http_client(location: Path) -> Iterator[Caller]:
    with served("--index", location) as server:
        yield server.call


@contextmanager
def _mcp_client(location: Path) -> Iterator[Caller]:
    from anyio.from_thread import start_blocking_portal
    from mcp import Client, StdioServerParameters

    server = StdioServerParameters(command=QA[0], args=[*QA[1:], "mcp", "--index", str(location)], env=dict(os.environ))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

        def call(tool: str, arguments: dict[str, Any]) -> None:
            if (result := portal.call(client.call_tool, tool, arguments)).is_error:
                raise AnaphoraError(f"The tool {tool} failed: {result.content}")

        yield call
