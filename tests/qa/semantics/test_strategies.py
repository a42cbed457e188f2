import subprocess
import sys

import pytest

from coref.links import Link, Mention
from qa.semantics.contexts import Context
from qa.semantics.equalities import Quotient
from qa.semantics.graphs import predications
from qa.semantics.strategies import STRATEGIES

TEXT = (
    "Ana/NNP/nsubj/1 spoke:speak/VBD/ROOT/1 ././punct/1 "
    "Her:her/PRP$/poss/5 rich/JJ/amod/5 clients:client/NNS/nsubj/6 trade/VBP/ROOT/6 raw/JJ/amod/8 tungsten/NN/dobj/6 "
    "daily/RB/advmod/6 ././punct/6 "
    "They:they/PRP/nsubj/12 include/VBP/ROOT/12 China/NNP/dobj/12 ././punct/12"
)


def mention(span):
    return Mention(span.text, span.start_char, span.end_char, span.root.idx)


@pytest.fixture
def enrich(parsed):
    def run(name, needed=("tungsten",), confidence=1.0, kind="pronoun"):
        doc = parsed(TEXT)
        links = [
            Link(mention(doc[3:4]), mention(doc[0:1]), 1.0),
            Link(mention(doc[11:12]), mention(doc[3:6]), confidence, kind),
        ]
        context = Context(list(doc.sents), links)
        return STRATEGIES[name].enrich(context, lambda word: [word.predicate] if word.predicate in needed else [])

    return run


def merged(enriched):
    return " ".join(word.text for variable, word in sorted(predications(enriched.graph).items()) if variable < 11)


@pytest.mark.parametrize(
    ("name", "words", "text"),
    [
        ("baseline", "", "They include China."),
        ("context", "", "They include China."),
        ("antecedent", "Her rich clients", "Her rich clients include China."),
        ("direct-subst", "clients", "They (clients) include China."),
        ("partial-rmrs", "Her rich clients trade", "They (Her rich clients trade) include China."),
        (
            "full-rmrs",
            "Ana spoke Her rich clients trade raw tungsten daily",
            "Ana spoke. Her rich clients trade raw tungsten daily. They include China.",
        ),
        (
            "selective",
            "Her rich clients trade tungsten",
            "Her rich clients trade raw tungsten. Her rich clients include China.",
        ),
    ],
)
def test_what_each_strategy_merges(enrich, name, words, text):
    enriched = enrich(name)
    assert (merged(enriched), enriched.text) == (words, text)
    assert Quotient(enriched.graph).equal(11, 5) == bool(words) == bool(enriched.links)


def test_selective_merges_only_the_phrase_when_nothing_is_needed(enrich):
    assert merged(enrich("selective", needed=["china"])) == "Her rich clients"


def test_selective_weighs_by_confidence_and_distance(enrich):
    sure, unsure = (dict(enrich("selective", confidence=c).graph.nodes(data="weight")) for c in (0.9, 0.3))
    assert 1 == sure[13] > sure[5] > sure[8] > unsure[8] > 0


def test_only_selective_follows_descriptions(enrich):
    assert [name for name in STRATEGIES if merged(enrich(name, kind="description"))] == ["selective"]


def test_the_table_is_light_to_import():
    code = "import sys, qa.semantics.strategies; sys.exit('spacy' in sys.modules or 'networkx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
