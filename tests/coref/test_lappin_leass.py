"""The examples are those of Lappin and Leass (1994) and of Watson, Preiss and Briscoe."""

import pytest

from coref import filters, lappin_leass
from coref.discourse import Discourse
from coref.phrases import Phrase
from coref.resolvers import load_resolver

FILTERED = [
    (filters.argument_domain, "Mary", "Mary/NNP/nsubj/1/PERSON likes/VBZ/ROOT/1 her/PRP/dobj/1"),
    (
        filters.argument_domain,
        "Kim",
        "Kim/NNP/nsubj/1/PERSON seems/VBZ/ROOT/1 to/TO/aux/3 want/VB/xcomp/1 to/TO/aux/5 see/VB/xcomp/3 him/PRP/dobj/5",
    ),
    (filters.adjunct_domain, "Mary", "Mary/NNP/nsubj/1/PERSON sat/VBD/ROOT/1 near/IN/prep/1 her/PRP/pobj/2"),
    (
        filters.argument_contained,
        "the man",
        "He/PRP/nsubj/1 believes/VBZ/ROOT/1 that/IN/mark/5 the/DT/det/4 man/NN/nsubj/5 "
        "is/VBZ/ccomp/1 amusing/JJ/acomp/5",
    ),
    (
        filters.np_domain,
        "John",
        "John/NNP/poss/2/PERSON 's/POS/case/0 portrait/NN/nsubj/5 of/IN/prep/2 him/PRP/pobj/3 hangs/VBZ/ROOT/5",
    ),
    (
        filters.determiner_contained,
        "John",
        "His/PRP$/poss/1 portrait/NN/nsubj/4 of/IN/prep/1 John/NNP/pobj/2/PERSON is/VBZ/ROOT/4 fine/JJ/acomp/4",
    ),
    (filters.within, "A picture of it", "A/DT/det/1 picture/NN/nsubj/4 of/IN/prep/1 it/PRP/pobj/2 fell/VBD/ROOT/4"),
]
JOHN_MET_BILL = "John/NNP/nsubj/1/PERSON met/VBD/ROOT/1 Bill/NNP/dobj/1/PERSON ././punct/1"
HE_SMILED = "He/PRP/nsubj/1 smiled/VBD/ROOT/1 ././punct/1"
RAIN = "Rain/NN/nsubj/1 fell/VBD/ROOT/1 ././punct/1"


@pytest.fixture
def resolved(parsed, pairs):
    return lambda *sentences, **options: pairs(load_resolver("lappin-leass", **options).resolve(parsed(*sentences)))


@pytest.mark.parametrize(("test", "phrase", "sentence"), FILTERED)
def test_each_filter_bars_its_example(parsed, resolved, test, phrase, sentence):
    discourse = Discourse(parsed(sentence))
    barred = discourse.candidates[discourse.present & test(discourse.pronoun, discourse.candidate)]
    assert [discourse.mention(number).text for number in barred] == [phrase]
    assert resolved(sentence, it_filter=False)[0][1] is None


def test_gender_must_agree(resolved):
    said = "The/DT/det/1 woman/NN/nsubj/2 said/VBD/ROOT/2 {}/PRP/nsubj/4 is/VBZ/ccomp/2 funny/JJ/acomp/4"
    assert resolved(said.format("he")) == [("he", None)]
    assert resolved(said.format("she")) == [("she", "The woman")]


def test_a_filter_holds_for_the_whole_class(resolved):
    thanked = "He/PRP/nsubj/1 thanked/VBD/ROOT/1 him/PRP/dobj/1"
    assert resolved(JOHN_MET_BILL, thanked) == [("He", "John"), ("him", "Bill")]


@pytest.mark.parametrize(
    "clause",
    [
        "Bill/NNP/nsubj/3/PERSON hurt/VBD/ccomp/1 himself/PRP/dobj/3",
        "Bill/NNP/nsubj/3/PERSON wanted/VBD/ccomp/1 to/TO/aux/5 see/VB/xcomp/3 himself/PRP/dobj/5",
        "Bill/NNP/nsubj/3/PERSON worked/VBD/ccomp/1 by/IN/prep/3 himself/PRP/pobj/4",
        "Bill/NNP/poss/4/PERSON 's/POS/case/2 portrait/NN/dobj/1 of/IN/prep/4 himself/PRP/pobj/5",
        "Bill/NNP/nsubj/3/PERSON told/VBD/ccomp/1 stories/NNS/dobj/3 about/IN/prep/4 himself/PRP/pobj/5",
        "Bill/NNP/nsubj/4/PERSON himself/PRP/appos/2 left/VBD/ccomp/1",
    ],
)
def test_a_reflexive_takes_its_binder_over_a_more_salient_phrase(resolved, clause):
    assert resolved(JOHN_MET_BILL, f"John/NNP/nsubj/1/PERSON knew/VBD/ROOT/1 {clause}") == [("himself", "Bill")]


def test_salience_weights(parsed):
    discourse = Discourse(
        parsed(
            "In/IN/prep/3 Paris/NNP/pobj/0/GPE Ann/NNP/nsubj/3/PERSON gave/VBD/ROOT/3 Bill/NNP/dative/3/PERSON "
            "maps/NNS/dobj/3 of/IN/prep/5 Spain/NNP/pobj/6/GPE",
            "There/EX/expl/1 was/VBD/ROOT/1=be rain/NN/attr/1",
        )
    )
    assert lappin_leass.salience(Phrase(*discourse.every)).tolist() == [220, 310, 270, 280, 150, 300]


def test_salience_halves_with_each_sentence_and_sums_over_a_class(resolved):
    bill_left = "Bill/NNP/nsubj/1/PERSON left/VBD/ROOT/1 ././punct/1"
    john_sat, ann_saw_tom = (
        bill_left.replace("Bill", "John"),
        JOHN_MET_BILL.replace("John", "Ann").replace("Bill", "Tom"),
    )
    assert resolved(john_sat, bill_left, HE_SMILED) == [("He", "Bill")]
    assert resolved(john_sat, ann_saw_tom, HE_SMILED) == [("He", "Tom")]
    assert resolved(john_sat, john_sat, john_sat, ann_saw_tom, HE_SMILED) == [("He", "John")]


def test_cataphora_is_a_last_resort(resolved):
    before = "Before/IN/mark/2 he/PRP/nsubj/2 left/VBD/advcl/4 Tom/NNP/nsubj/4/PERSON ate/VBD/ROOT/4"
    assert resolved(before) == [("he", "Tom")]
    assert resolved(JOHN_MET_BILL, before) == [("he", "John")]


def test_it_looks_back_two_sentences_and_further_through_pronouns(resolved):
    assert resolved(JOHN_MET_BILL, RAIN, HE_SMILED) == [("He", "John")]
    assert resolved(JOHN_MET_BILL, RAIN, RAIN, HE_SMILED) == [("He", None)]
    assert resolved(JOHN_MET_BILL, RAIN, RAIN, HE_SMILED, window=3) == [("He", "John")]
    assert resolved(JOHN_MET_BILL, RAIN, HE_SMILED, RAIN, HE_SMILED) == [("He", "John")] * 2
