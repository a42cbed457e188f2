"""The embedded store's files: kills, a full disk, damage, and what is left on the disk."""

import os
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from coref.errors import AnaphoraError
from qa.index import Index, docs_cache
from qa.store import manifest
from qa.store.embedded import EmbeddedStore
from qa.store.protocol import StoreError

UPDATE = """
import functools, os, sys
from qa.files import workers
from qa.index import Index
from qa.store import embedded_writer
workers.isolated = functools.partial(workers.isolated, processes=1)
embedded_writer.SHARD_BYTES, embedded_writer.SMALL_BYTES = 4000, 0
Index(sys.argv[1]).update(progress=lambda done, total: print(flush=True))
os._exit(0)
"""


@pytest.fixture
def location(tmp_path):
    return tmp_path / "index"


@pytest.fixture
def index(location, docs, write):
    write({"a.txt": "The zanzibarquokka sleeps.", "r.jsonl": '{"id": "x", "text": "Wombatine."}\n{"text": "Fog."}'})
    index = Index(location)
    index.add(docs)
    return index


def files(location):
    return sorted(path for path in location.rglob("*") if path.is_file())


def test_killed_at_any_moment(location, docs, write, find, tmp_path):
    def state(location):
        return list(Index(location).passages()), find(Index(location), "tide old new")

    def start(location):
        process = subprocess.Popen([sys.executable, "-c", UPDATE, location], stdout=subprocess.PIPE)
        process.stdout.readline()  # The first documents have been written.
        return process

    write({f"{n}.txt": f"The old tide {n} rose.\n\n" * 20 for n in range(12)})
    Index(location).add(docs)
    write({f"{n}.txt": f"The new tide {n} fell.\n\n" * 20 for n in range(6, 16)})
    (docs / "0.txt").unlink()
    with start(whole := shutil.copytree(location, tmp_path / "whole")) as process:
        began = time.monotonic()
        process.wait()
    duration, before, after = time.monotonic() - began, state(location), state(whole)
    assert before != after

    def kill(seed):
        with start(copy := shutil.copytree(location, tmp_path / str(seed))) as process:
            time.sleep(random.Random(seed).random() * duration)
            process.kill()
        survived = state(copy)
        assert survived in (before, after)
        Index(copy).update()
        assert state(copy) == after
        assert not list(copy.rglob("*.partial")) and len(list(copy.rglob("*.manifest"))) == 1
        return survived == before

    with ThreadPoolExecutor(2) as threads:
        assert any(list(threads.map(kill, range(50))))


@pytest.mark.parametrize("room", [100, 60_000])
def test_out_of_disk(index, location, write, find, room):
    write({"big.txt": "".join(f"Squall number {n} passed.\n\n" for n in range(3000))})
    before = files(location)
    limited = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room},) * 2); "
    limited += "from qa.interfaces.cli import main; main()"
    run = subprocess.run([sys.executable, "-Bc", limited, "index", "--index", location], capture_output=True, text=True)
    assert run.returncode == 1
    assert run.stderr.startswith("Error: Cannot write the index") and run.stderr.count("\n") == 1
    assert files(location) == before
    assert find(index, "fog squall") == ["Fog."]
    assert index.update().added == 1


def test_a_second_writer_is_told_and_a_docs_cache_waits(index, location, docs, monkeypatch, tmp_path):
    with EmbeddedStore(location).writer(), pytest.raises(StoreError, match="Another process is updating"):
        index.update()
    monkeypatch.setenv("QA_CACHE", str(tmp_path / "cache"))
    with ThreadPoolExecutor(4) as threads:
        assert [index.info().documents for index in threads.map(Index.of_docs, [docs] * 4)] == [3] * 4
    (docs / "a.txt").unlink()
    assert Index.of_docs(docs).info().documents == Index(docs_cache(docs)).info().documents == 2


def test_removed_text_leaves_the_disk_even_while_it_is_being_read(index, location, docs):
    def on_disk(word):
        return any(word in path.read_bytes().lower() for path in files(location))

    assert on_disk(b"zanzibarquokka") and on_disk(b"wombatin")
    with index.snapshot():
        (docs / "a.txt").unlink()
        index.update()
        index.remove("x")
        assert not on_disk(b"zanzibarquokka") and not on_disk(b"wombatin")


def test_a_hundred_cycles_of_edits_do_not_grow_it(index, location, write):
    size, count = index.info().bytes, len(files(location))
    for cycle in range(100):
        write({"a.txt": f"Cycle {cycle}."})
        index.update()
    assert index.info().bytes < size * 1.1 and len(files(location)) == count


@pytest.mark.parametrize("suffix", [".sqlite", ".idx", ".term", ".fast"])
@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[::-1])])
def test_a_damaged_shard_is_named_and_mended(index, location, find, suffix, harm):
    harm(next(location.rglob(f"*{suffix}")))
    with pytest.raises(StoreError, match=r"is damaged\. Run `qa index`"):
        Index(location).info()
    assert index.update().added == (2 if suffix == ".sqlite" else 0)
    assert find(Index(location), "fog") == ["Fog."]


@pytest.mark.parametrize("pattern", ["meta.json", "*.manifest"])
def test_a_damaged_commit_is_named_and_left_alone(index, location, docs, pattern):
    next(location.rglob(pattern)).write_text("{")
    before = files(location)
    for use in Index(location).info, lambda: index.add(docs):
        with pytest.raises(StoreError, match=r"is damaged.*index again"):
            use()
    assert files(location) == before


def test_a_later_version_is_named(index, location, docs, monkeypatch):
    monkeypatch.setattr(manifest, "FORMAT", manifest.FORMAT + 1)
    index.remove("x")
    for use in index.info, index.update:
        with pytest.raises(StoreError, match="later version"):
            use()


def test_it_is_private_and_leaves_other_files_alone(index, location, docs):
    assert [path for path in [location, *location.rglob("*")] if path.stat().st_mode & 0o077] == []
    own = [location / "meta.json", location / "qa-store" / "notes.sqlite"]
    for path in own:
        path.write_text("Mine.")
    index.remove(docs)
    assert [path.read_text() for path in own] == ["Mine."] * 2


def test_a_folder_of_the_same_name_is_not_taken_over(docs, write):
    write({"qa-store/meta.json": "Mine.", "a.txt": "A."})
    with pytest.raises(StoreError, match="is in the way"):
        Index(docs).add(docs)
    assert files(docs) == [docs / "a.txt", docs / "qa-store/meta.json"]


def test_a_failed_first_run_creates_nothing(docs, tmp_path):
    for source in docs, docs / "missing":
        with pytest.raises(AnaphoraError):
            Index(tmp_path / "deep/index").add(source)
    assert list(tmp_path.iterdir()) == [docs]


def test_a_read_only_copy_answers(index, location, find, tmp_path, monkeypatch):
    copy = shutil.copytree(location, tmp_path / "copy", copy_function=shutil.copy)
    (copy / "qa-store" / manifest.READERS_LOCK).unlink()
    before = files(copy)
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # Permissions would not stop root.
    assert find(Index(copy), "fog") == ["Fog."]
    assert files(copy) == before
