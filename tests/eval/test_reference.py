import pytest

from eval.reference import Reference
from qa.index import Index
from qa.store.terms import terms

FILES = {
    "a/gauges.txt": "Tide gauges measure the sea.\n\nThey stand in harbours, and the best gauges last for decades.",
    "b/vela.txt": "Vela makes tide gauges.",
    **{f"b/other{number}.txt": f"Salt is mined in pit {number}." for number in range(6)},
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    for name, text in FILES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    index = Index(tmp_path_factory.mktemp("index"))
    index.add(folder)
    return index


@pytest.mark.parametrize(("words", "within", "found"), [("Vela gauges", None, 3), ("tide", "a/*", 2), ("yak", None, 0)])
def test_it_finds_what_tantivy_finds(index, words, within, found):
    weights = dict.fromkeys(terms(words), 1.0)
    with index.snapshot() as state:
        reference = Reference(index, state)
        assert (len(reference), reference.frequencies(weights)) == (len(state), state.frequencies(weights))
        assert reference.search(weights, 5, within) == state.search(weights, 5, within)
        assert len(reference.search(weights, 5, within)) == found
