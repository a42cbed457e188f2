import pytest

from coref import wordnet


@pytest.mark.parametrize(
    ("word", "general", "pos", "steps"),
    [
        ("buy", "purchase", "v", 0),
        ("buy", "acquire", "v", 1),
        ("inhabitant", "soul", "n", 1),
        ("soul", "inhabitant", "n", None),
        ("China", "country", "n", 2),
        ("china", "country", "n", None),
        ("inhibit", "sing", "v", None),
    ],
)
def test_steps_up(word, general, pos, steps):
    assert wordnet.steps_up(word, general, pos) == steps


@pytest.mark.parametrize(
    ("noun", "sort"),
    [("Author", "person"), ("company", "organisation"), ("river", "place"), ("year", "time"), ("mile", "quantity")],
)
def test_commonest_sort(noun, sort):
    assert wordnet.sorts(noun)[0] == sort


@pytest.mark.parametrize(
    ("gender", "nouns"),
    [
        ("male", "man king uncle husband son brother father prince boy"),
        ("female", "woman actress aunt widow mother princess niece"),
        (None, "doctor president child parent table"),
    ],
)
def test_gender(gender, nouns):
    assert {noun: wordnet.gender(noun) for noun in nouns.split()} == dict.fromkeys(nouns.split(), gender)


def test_lexical_relations():
    assert "produce" in wordnet.entry("producer").relatives
    assert wordnet.entry("buy", "v").antonyms == ("sell",)
    assert "China" in wordnet.entry("Chinese", "a").pertainyms


@pytest.mark.parametrize("word", ["", "zzzzqx", "\ud800", "𝔘"])
def test_an_unknown_word_has_nothing(word):
    assert (wordnet.entry(word), wordnet.sorts(word), wordnet.gender(word)) == (wordnet.Entry(), (), None)
