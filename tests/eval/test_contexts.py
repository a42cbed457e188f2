import pytest

from coref.links import Link, Mention
from eval.contexts import classify
from eval.judging import Question
from qa.answering.excerpts import Excerpt, sentences_of
from qa.files.documents import Origin
from qa.files.passages import cut
from qa.files.plain import document
from qa.store.terms import terms

QUESTION = Question("1", "When did the Vela company open?", ("1998",), docs=("vela",))


def classified(text, anaphor=None, antecedent=None, kind="pronoun", doc="vela", question=QUESTION):
    def mention(words):
        return Mention(words, text.index(words), text.index(words) + len(words), text.index(words))

    [passage] = cut(document(Origin(doc, doc), text))
    sentences = sentences_of(doc, passage)
    links = [Link(mention(anaphor), mention(antecedent), 1.0, kind)] if anaphor else []
    idf = dict.fromkeys(terms(question.text), 1.0)
    return classify(question, idf, Excerpt(sentences, len(sentences) - 1), links)


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        (["The Vela company opened in 1998."], "sentence alone"),
        (["The Vela company says it opened in 1998.", "it", "The Vela company"], "intraP"),
        (["Vela is a company. It opened in 1998.", "It", "Vela"], "interP"),
        (["Vela is small. The company opened in 1998.", "The company", "Vela", "description"], "interD"),
        (["Vela is a company in Spain. It opened in 1998.", "It", "Spain"], "contx+"),
        (["The year was 1998. The Vela company opened."], "contx+"),
        (["A shop opened in 1998."], "contx-"),
    ],
)
def test_each_class(context, expected):
    assert classified(*context) == expected


def test_an_answer_in_another_document_is_there_by_chance():
    assert classified("The Vela company opened in 1998.", doc="other") == "contx-"


def test_the_antecedent_may_be_the_answer():
    who = Question("2", "Who founded Vela?", ("Ana",))
    assert classified("Ana is an engineer. She founded Vela.", "She", "Ana", question=who) == "interP"
