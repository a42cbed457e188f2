import pytest

from coref.errors import AnaphoraError
from eval.benchmarks.serving import load, overhead, served
from qa.index import Index


def test_a_served_process_is_checked_against_the_library(tmp_path):
    (tmp_path / "vela.txt").write_text("Ana Ruiz is an engineer. She founded Vela in 1998.")
    index = Index(tmp_path / "index")
    index.add(tmp_path / "vela.txt")
    with served("--index", tmp_path / "index") as server:
        _, expected = overhead(index, server, ["Who founded Vela?"])
        figures = load(server, expected | {"When was Vela founded?": "another answer"}, seconds=0.4)
    assert set(figures["sixteen"]["replies"]) == {"same", "different"}
    assert not server.process.is_running()


def test_a_server_without_an_index_says_so(tmp_path):
    with pytest.raises(AnaphoraError, match=r"Error: .*qa index"), served("--index", tmp_path / "nowhere"):
        pass
