"""From raw text, with the real parser and the shipped weights."""

import subprocess
import sys
from functools import cache

import pytest

from coref.discourse import Discourse
from coref.errors import AnaphoraError
from coref.features import features
from coref.learned import load_weights
from coref.resolvers import RESOLVERS, load_resolver
from coref.texts import parse
from qa.neural.encoder import load_encoder

TUNGSTEN = (
    "The 15 countries attending the three-day annual market review, which ended yesterday, account for about 90 per "
    "cent of world trade in tungsten products. They include China, the biggest producer."
)
"""From Watson, Preiss and Briscoe."""


@cache
def resolver(name):
    return load_resolver(name, encoder=load_encoder)


@pytest.mark.parametrize("name", ["lappin-leass", "learned", "contextual"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (TUNGSTEN, [("They", "The 15 countries")]),
        ("Ana Ruiz runs Vela. She founded it in 1998.", [("She", "Ana Ruiz"), ("it", "Vela")]),
        ("El Niño warms the Pacific. It returns every few years.", [("It", "El Niño")]),
        ("John and Mary bought a house. They painted it.", [("They", "John and Mary"), ("it", "a house")]),
        ("A student left a note. They were late.", [("They", "A student")]),
        ("The company said that they are hiring.", [("they", "The company")]),
        ("Before she left Paris, Marie Curie sold her house.", [("she", "Marie Curie"), ("her", "Marie Curie")]),
        ("Tom met a baker. The baker cut himself.", [("himself", "The baker")]),
        ('"I Dreamed a Dream" is a song from a musical. It is a solo.', [("It", "I Dreamed a Dream")]),
        ("The University of Paris grew quickly. It opened a library.", [("It", "The University of Paris")]),
        ("Mr Koresh bought a word processor. It helped him.", [("It", "a word processor"), ("him", "Mr Koresh")]),
        ("Ana Ruiz sails. She won.", [("She", "Ana Ruiz")]),
        ("The printer is old. It often jams.", [("It", "The printer")]),
        ("The ship sank. It was believed that the hull had split. It is raining.", [("It", None), ("It", None)]),
        ("He left.", [("He", None)]),
    ],
)
def test_pronouns(pairs, name, text, expected):
    assert pairs(resolver(name).resolve(parse(text))) == expected


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("Marie Curie was born in Warsaw. Curie moved to Paris.", "name", [("Curie", "Marie Curie")]),
        ("Acme Corp. makes anvils. Acme is in Ohio.", "name", [("Acme", "Acme Corp.")]),
        ("The European Space Agency built a probe. ESA launched it.", "name", [("ESA", "The European Space Agency")]),
        ("Mr. Tom Bennet reads. Mrs. Bennet talks.", "name", []),
        ("Acme Corp. makes anvils. The company is in Ohio.", "description", [("The company", "Acme Corp.")]),
        ("Vela is a maker of gauges. Ana trained in Cádiz. The firm grew.", "description", [("The firm", "Vela")]),
        ("China produces tungsten. The country exports most of the metal.", "description", [("The country", "China")]),
        ("Quincy Jones made the album. The producer won a prize.", "description", [("The producer", "Quincy Jones")]),
        ("Ann owns a poodle. The dog barks.", "description", [("The dog", "a poodle")]),
        ("Ann owns a red car. The blue car is new.", "description", []),
    ],
)
def test_short_names_and_descriptions(pairs, text, kind, expected):
    assert pairs(resolver("learned").resolve(parse(text)), kind) == expected


def test_the_head_of_a_coordination_is_its_conjunction():
    text = "Tom, Ann and Mary Smith arrived. They sat."
    (link,) = resolver("learned").resolve(parse(text))
    assert (link.antecedent.text, link.antecedent.head) == ("Tom, Ann and Mary Smith", text.index("and"))


@pytest.mark.parametrize("name", ["lappin-leass", "mars", "mars-ga", "learned", "contextual"])
def test_a_rival_lowers_confidence(name):
    texts = ("Mary smiled. She left.", "Mary saw Susan with Jane. She left.")
    alone, rivalled = (resolver(name).resolve(parse(text))[-1].confidence for text in texts)
    assert 0 < rivalled < alone <= 1


def test_the_it_filter_can_be_turned_off(pairs):
    doc = parse("The ship sank. It seems that nobody drowned.")
    assert pairs(load_resolver("mars").resolve(doc)) == [("It", None)]
    assert pairs(load_resolver("mars", it_filter=False).resolve(doc)) == [("It", "The ship")]


def test_a_users_own_resolver_is_filtered_only_on_request(pairs, tmp_path, monkeypatch):
    source = "from coref.resolvers import load_resolver\ndef make(): return load_resolver('recent', it_filter=False)"
    (tmp_path / "mine.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    doc = parse("The ship sank. It seems that nobody drowned.")
    assert pairs(load_resolver("mine:make").resolve(doc)) == [("It", "The ship")]
    assert pairs(load_resolver("mine:make", it_filter=True).resolve(doc)) == [("It", None)]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("hobbs", "Choose from: none, recent"),
        ("no_such_module:thing", "Cannot load the resolver"),
        ("math:pi", "is no resolver"),
        ("missing.json", "Cannot read"),
        ("contextual", "needs an encoder"),
    ],
)
def test_errors(name, message):
    with pytest.raises(AnaphoraError, match=message):
        load_resolver(name)


@pytest.mark.parametrize("name", RESOLVERS)
def test_a_text_without_phrases_has_no_links(name):
    assert [resolver(name).resolve(parse(text)) for text in ("", " \n\n ", "Go!")] == [[], [], []]


@pytest.mark.parametrize("name", ["learned", "contextual"])
def test_the_weights_fit_the_features(name):
    assert len(load_weights(name)["inputs"]) == features(Discourse(parse(TUNGSTEN)))[1]


def test_the_table_of_names_needs_no_spacy():
    code = "import sys, coref.resolvers, coref.rewrite; sys.exit(bool({'spacy', 'numpy'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_acronym_it_is_no_pronoun():
    assert list(resolver("learned").resolve(parse("Ask for a laptop. Then call IT."))) == []
