import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from coref.cache import cached


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("QA_CACHE", str(tmp_path))


def test_an_interrupted_build_leaves_nothing_that_looks_finished():
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("model", interrupted)
    assert [path.name for path in cached("model", lambda folder: (folder / "whole").touch()).iterdir()] == ["whole"]


def test_two_that_start_together_build_once():
    builds = []

    def build(folder):
        time.sleep(0.1)
        builds.append(folder)

    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(cached, ["model"] * 2, [build] * 2)
    assert first == second
    assert len(builds) == 1
