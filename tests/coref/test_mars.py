import json

import numpy as np
import pytest

from coref import genetic, mars
from coref.discourse import Discourse
from coref.errors import AnaphoraError
from coref.resolvers import load_resolver

PRINTER = "The/DT/det/1 printer/NN/nsubj/2 has/VBZ/ROOT/2 a/DT/det/4 tray/NN/dobj/2 ././punct/2"
OPEN_IT = "Open/VB/ROOT/0 it/PRP/dobj/0 ././punct/0"
IT_JAMS = "It/PRP/nsubj/1 jams/VBZ/ROOT/1 ././punct/1"
LIFT = "Lift/VB/ROOT/0 the/DT/det/2 lid/NN/dobj/0 on/IN/prep/0 top/NN/pobj/3 ././punct/0"
HEADING = "Trays/NNS/ROOT/0=tray \n\n/_SP/dep/0"
SECTION = "Section/NN/nsubj/1 describes/VBZ/ROOT/1=describe ink/NN/dobj/1 ././punct/1"
PURPOSE = "To/TO/aux/1 start/VB/advcl/3 {}/dobj/1 press/VB/ROOT/3 Play/NN/dobj/3 ././punct/3"


@pytest.mark.parametrize(
    ("indicator", "sentences", "expected"),
    [
        ("Def", [PRINTER, OPEN_IT], [0, -1]),
        ("FNP", [PRINTER, OPEN_IT], [1, 0]),
        ("IV", [SECTION, OPEN_IT], [0, 1]),
        ("IN", [SECTION, PRINTER, OPEN_IT], [0, 1, 0, 0]),
        ("Rei", [PRINTER, PRINTER.replace("tray", "lid"), OPEN_IT], [1, 0, 1, 0]),
        ("Rei", [PRINTER, PRINTER.replace("tray", "printer"), OPEN_IT], [2, 0, 2, 2]),
        ("SH", [HEADING, PRINTER, OPEN_IT], [0, 1]),
        ("NPN", [LIFT, OPEN_IT], [0, -1]),
        ("CPP", [LIFT, OPEN_IT.replace("Open", "Lift")], [2, 0]),
        ("CPP", [LIFT, OPEN_IT], [0, 0]),
        ("IR", [LIFT.replace("././punct/0", "and/CC/cc/0 clean/VB/conj/0 it/PRP/dobj/6")], [2, 0]),
        ("SI", [PURPOSE.format("video/NN"), PURPOSE.format("it/PRP")], [2, 0, 0]),
        ("RD", [SECTION, LIFT, PRINTER, "Ink/NN/nsubj/1 stains/VBZ/ROOT/1 it/PRP/dobj/1"], [-1, -1, 0, 0, 1, 1, 2]),
        ("TP", [PRINTER, PRINTER.replace("tray", "lid"), OPEN_IT], [1, 0, 1, 0]),
        ("SP", [PRINTER, OPEN_IT], [0, 1]),
        ("PP", [PRINTER, IT_JAMS, OPEN_IT], [0, 0, -1]),
    ],
)
def test_each_indicator_gives_the_papers_values(parsed, indicator, sentences, expected):
    discourse = Discourse(parsed(*sentences))
    values = mars.PAPER_VALUES[mars.genes(discourse)[-1, :, list(mars.INDICATORS).index(indicator)]]
    assert values[discourse.present[-1]].tolist() == expected


def test_there_are_14_indicators_with_31_outcomes():
    assert (len(mars.INDICATORS), len(mars.OUTCOMES)) == (14, 31)


def values_file(tmp_path, **values):
    path = tmp_path / "values.json"
    path.write_text(json.dumps({"values": dict.fromkeys(mars.OUTCOMES, 0) | values}))
    return str(path)


def test_a_tie_goes_to_the_most_recent(parsed, pairs, tmp_path):
    doc = parsed(PRINTER, IT_JAMS)
    assert pairs(load_resolver("mars").resolve(doc)) == [("It", "The printer")]
    assert pairs(load_resolver(values_file(tmp_path)).resolve(doc)) == [("It", "a tray")]
    assert pairs(load_resolver("recent").resolve(doc)) == [("It", "a tray")]


def test_pronouns_are_a_bridge_past_the_window(parsed, pairs):
    links = load_resolver("mars", it_filter=False).resolve(parsed(PRINTER, *[IT_JAMS] * 5))
    assert pairs(links) == [("It", "The printer")] * 5


def test_the_random_baseline_is_seeded_and_varies(parsed, pairs):
    doc, resolver = parsed(*[PRINTER, IT_JAMS] * 8), load_resolver("random", it_filter=False)
    assert resolver.resolve(doc) == resolver.resolve(doc)
    assert {antecedent for _, antecedent in pairs(resolver.resolve(doc))} == {"The printer", "a tray"}


@pytest.mark.parametrize("content", ["", "[]", '{"values": {}}', '{"values": 3}'])
def test_a_bad_file_of_values_is_a_clear_error(tmp_path, content):
    (tmp_path / "values.json").write_text(content)
    with pytest.raises(AnaphoraError, match="does not hold MARS values"):
        load_resolver(str(tmp_path / "values.json"))


def test_values_must_be_finite(tmp_path):
    with pytest.raises(AnaphoraError, match="not finite"):
        load_resolver(values_file(tmp_path, **{"FNP yes": float("nan")}))


def test_evolution_climbs_and_repeats():
    def fitness(population):
        return -np.abs(population - [2, -1, 0.5]).sum(1)

    best = genetic.evolve(fitness, 3, seed=1)
    assert best == pytest.approx([2, -1, 0.5], abs=0.05)
    assert (best == genetic.evolve(fitness, 3, seed=1)).all()
