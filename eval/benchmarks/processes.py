"""Timing a whole process."""

from __future__ import annotations

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

import psutil

from coref.errors import AnaphoraError

QA = (sys.executable, "-m", "qa")


class Cost(NamedTuple):
    seconds: float
    peak_mb: float
    """The most that the process and its children held at once."""


def run(*command: str | Path) -> tuple[Cost, str]:
    """What a command cost, and what it printed."""
    peak, ended = 0, Event()

    def watch() -> None:
        nonlocal peak
        while not ended.wait(0.1):
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))

    start = time.perf_counter()
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        Thread(target=watch, daemon=True).start()
        output, errors = process.communicate()
        ended.set()
    if process.returncode:
        raise AnaphoraError(f"{command[0]} failed: {errors.strip()[-300:]}")
    return Cost(time.perf_counter() - start, peak / 1e6), output
