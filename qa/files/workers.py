"""Work on files in other processes, so that a file that hangs, crashes or swells costs only itself.

The workers are new interpreters that import only this module and the work's. Those of `multiprocessing` would run
the caller's script again, or be forked from a process with threads.
"""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from queue import Empty, Queue
from threading import Event, Lock, Thread
from typing import Any, Generic, TypeVar

from coref.errors import AnaphoraError
from qa.files.faults import MB, PartlyRead, UnreadableFile

Job = TypeVar("Job")
Item = TypeVar("Item")

MAX_SILENCE = 120
"""Seconds that a job may take over its next item."""
MAX_MEMORY = 2000 * MB
_TICK = 0.1
_START = "import sys; sys.path[:] = sys.argv[1:]; from qa.files.workers import _serve; _serve()"


@dataclass(frozen=True, slots=True)
class Done:
    """A job's items are all there."""

    warning: str = ""
    """What was passed over, if the job ended with a `PartlyRead`."""


@dataclass(frozen=True, slots=True)
class Failed:
    """A job's items, if it gave any, are to be thrown away."""

    reason: str


def isolated(
    work: Callable[[Job], Iterable[Item]],
    jobs: Iterable[Job],
    *,
    processes: int | None = None,
    seconds: float = MAX_SILENCE,
    memory: int = MAX_MEMORY,
) -> Generator[tuple[Job, Item | Done | Failed], None, None]:
    """Each item of `work(job)` for each job, then its `Done` or `Failed`. Jobs interleave, a process to a core.

    `work` is a function of an importable module, or a `partial` of one. Jobs are drawn one at a time, from other
    threads. Closing the iterator stops the workers.
    """
    waiting, lock = iter(jobs), Lock()

    def draw() -> list[Job]:
        with lock:
            return list(islice(waiting, 1))

    running = processes or _cores()
    results: Queue[Any] = Queue(running)
    workers = [_Worker(work, draw, results, seconds, memory) for _ in range(running)]
    try:
        while running:
            if isinstance(result := results.get(), Exception):
                raise result
            if result:
                yield result
            else:
                running -= 1
    finally:
        for worker in workers:
            worker.stopped.set()
        for worker in workers:
            worker.join()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker(Generic[Job]):
    """One thread that feeds jobs to a process, replacing it if it dies, and one that kills it past the limits."""

    def __init__(
        self, work: object, draw: Callable[[], list[Job]], results: Queue[Any], seconds: float, memory: int
    ) -> None:
        self.work, self.draw, self.results, self.seconds, self.memory = work, draw, results, seconds, memory
        self.process: subprocess.Popen[bytes] | None = None
        self.wait: object = None
        """A token that is new for each wait on the process."""
        self.verdict = ""
        self.stopped = Event()
        self.feeder = Thread(target=self._feed, daemon=True)
        self.feeder.start()
        Thread(target=self._watch, daemon=True).start()

    def join(self) -> None:
        while self.feeder.is_alive():
            if process := self.process:
                process.kill()
            with suppress(Empty):
                self.results.get_nowait()
            self.feeder.join(0.001)

    def _feed(self) -> None:
        try:
            while not self.stopped.is_set() and (drawn := self.draw()):
                self._run(*drawn)
            self.results.put(None)
        except Exception as error:
            self.results.put(error)
        finally:
            self._bury()

    def _run(self, job: Job) -> None:
        if not self.process or self.verdict:
            self._start()
        item = self._receive(job)
        while not isinstance(item, Done | Failed):
            self.results.put((job, item))
            item = self._receive()
        self.results.put((job, item))

    def _start(self) -> None:
        self._bury()
        self.verdict = ""
        command = [sys.executable, "-c", _START, *map(str, sys.path)]
        try:
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        except OSError as error:
            raise AnaphoraError(f"Could not start a process to read files: {error}.") from error
        if isinstance(reply := self._receive(self.work), Failed):
            raise AnaphoraError(f"Could not start a process to read files: {reply.reason}.")

    def _receive(self, *messages: object) -> Any:
        """The process's next message, once it has been sent these."""
        assert self.process and self.process.stdin and self.process.stdout
        self.wait = object()
        try:
            for message in messages:
                pickle.dump(message, self.process.stdin)
                self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            status = self._bury()
            return Failed(self.verdict or f"its parser crashed (exit status {status})")
        finally:
            self.wait = None

    def _bury(self) -> int | None:
        process, self.process = self.process, None
        if not process:
            return None
        with suppress(OSError), process:
            process.kill()
        return process.wait()

    def _watch(self) -> None:
        """Time is counted in ticks, so that a laptop's sleep is not held against a file."""
        seen, silence = None, 0.0
        while not self.stopped.wait(_TICK):
            process, wait = self.process, self.wait
            seen, silence = wait, silence + _TICK if wait is seen else 0
            if not (process and wait):
                continue
            if silence > self.seconds:
                self.verdict = f"its parser made no progress in {self.seconds:g} seconds"
            elif _memory_of(process.pid) > self.memory:
                self.verdict = f"it needs more than the limit of {self.memory // MB:,} MB of memory"
            else:
                continue
            process.kill()


def _memory_of(pid: int) -> int:
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        # On Windows, a virtual environment's python.exe only launches the real one.
        return sum(each.memory_info().rss for each in [process, *(process.children() if psutil.WINDOWS else ())])
    return 0


def _serve() -> None:
    """The worker's side: take the work, then answer each job with its items and its end."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a parser prints must not end up among the replies.
    jobs: Queue[Any] = Queue()

    def reply(message: object) -> None:
        replies.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
        replies.flush()

    def listen() -> None:
        try:
            while True:
                jobs.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)  # The parent is gone, perhaps killed, and the job in hand might never end.

    work = pickle.load(sys.stdin.buffer)
    reply(Done())
    Thread(target=listen, daemon=True).start()
    while True:
        job = jobs.get()
        try:
            for item in work(job):
                reply(item)
            reply(Done())
        except PartlyRead as error:
            reply(Done(error.reason))
        except UnreadableFile as error:
            reply(Failed(error.reason))
        except Exception as error:
            reply(Failed(f"its parser failed ({type(error).__name__}: {error})"))
