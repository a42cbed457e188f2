import importlib
import subprocess
import sys
from contextlib import closing
from functools import partial
from itertools import count

import psutil
import pytest

from coref.errors import AnaphoraError
from qa.files.workers import Done, Failed, isolated

WORK = """
import ctypes, os, time
from qa.files.faults import PartlyRead, UnreadableFile

def work(job):
    print("noise from a parser")
    yield os.getpid()
    if job == "hang":
        time.sleep(600)
    if job == "swell":
        held = b"x" * 300_000_000
        time.sleep(600)
    if job == "crash":
        ctypes.string_at(0)
    if job == "bug":
        raise KeyError("oops")
    if job in ("refuse", "part"):
        raise (PartlyRead if job == "part" else UnreadableFile)("a.txt", "it is odd")
"""


@pytest.fixture
def work(save, tmp_path, monkeypatch):
    save("troubled.py", WORK)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("troubled").work
    del sys.modules["troubled"]


def ends(results):
    return {job: item for job, item in results if isinstance(item, Done | Failed)}


def test_a_bad_job_costs_only_itself(work):
    found = ends(isolated(work, ["crash", "swell", "bug", "refuse", "part", "fine"], processes=1, memory=200_000_000))
    assert found.pop("crash").reason.startswith("its parser")
    assert found == {
        "swell": Failed("it needs more than the limit of 200 MB of memory"),
        "bug": Failed("its parser failed (KeyError: 'oops')"),
        "refuse": Failed("it is odd"),
        "part": Done("it is odd"),
        "fine": Done(),
    }


def test_a_job_that_hangs_is_stopped(work):
    found = ends(isolated(work, ["hang", "fine"], processes=1, seconds=1))
    assert found == {"hang": Failed("its parser made no progress in 1 seconds"), "fine": Done()}


def test_many_jobs_share_the_processes(work):
    results = list(isolated(work, range(500), processes=2))
    assert ends(results) == dict.fromkeys(range(500), Done())
    assert len({item for _, item in results if isinstance(item, int)}) <= 2
    assert list(isolated(work, [])) == []


def test_closing_stops_the_workers_and_draws_few_jobs(work):
    jobs = count()
    with closing(isolated(work, jobs, processes=2)) as results:
        _, pid = next(results)
    assert not psutil.pid_exists(pid)
    assert next(jobs) < 10


def test_a_worker_that_cannot_start_blames_no_file(monkeypatch):
    monkeypatch.setattr(sys, "executable", "no-such-python")
    with pytest.raises(AnaphoraError, match="Could not start"):
        list(isolated(partial(range, 0), [1]))


def test_an_unguarded_script_runs_once_and_its_workers_die_with_it(work, save):
    script = """
from qa.files.workers import isolated
from troubled import work
print("once", flush=True)
for job, pid in isolated(work, ["hang"]):
    print(pid, flush=True)
"""
    with subprocess.Popen([sys.executable, save("script.py", script)], stdout=subprocess.PIPE, text=True) as parent:
        assert parent.stdout.readline() == "once\n"
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    _, alive = psutil.wait_procs([worker], timeout=3)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
