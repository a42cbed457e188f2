import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qa.answering.citing import answer_key
from qa.answering.excerpts import Excerpt, sentences_of
from qa.answering.forms import forms
from qa.files.documents import Origin
from qa.files.passages import cut
from qa.files.plain import document
from qa.store.terms import terms

PIECES = st.sampled_from(["Ana", "built", "São", "😀", "it. ", "Vela. ", " ", "  ", "\n", "\r\n", "\n\n", "\t"])


@settings(derandomize=True, deadline=None)
@given(st.lists(PIECES, min_size=1, max_size=40), st.data())
def test_a_stretch_of_an_excerpt_maps_to_the_same_words_in_the_document(pieces, data):
    text = "Start " + "".join(pieces)
    sentences = [one for passage in cut(document(Origin("d", "d"), text)) for one in sentences_of("k", passage)]
    excerpt = Excerpt(sentences, 0)
    visible = [offset for offset, character in enumerate(excerpt.text) if not character.isspace()]
    start, last = sorted(data.draw(st.lists(st.sampled_from(visible), min_size=2, max_size=2)))
    phrase = excerpt.phrase(start, last + 1)
    assert text[phrase.start : phrase.end] == phrase.text != ""
    assert "".join(excerpt.text[start : last + 1].split()).startswith("".join(phrase.text.split()))


@pytest.mark.parametrize(("one", "other"), [("The Beatles", "beatles"), ("U.S.", "US"), ("1,000", "1000")])
def test_spellings_of_one_answer_are_one(one, other):
    assert answer_key(one) == answer_key(other)


@pytest.mark.parametrize(("one", "other"), [("C++", "C"), ("1.5", "15"), ("-4", "4"), ("A", "the")])
def test_marks_that_change_an_answer_keep_it_apart(one, other):
    assert answer_key(one) != answer_key(other)


def test_irregular_forms_find_each_other():
    assert terms("left")[0] in forms(terms("leave")[0])
    assert forms("vela") == ["vela"]
