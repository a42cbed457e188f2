import pytest

from qa.store.terms import terms


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("São Tomé", "sao tome"),
        ("Sa\u0303o Tome\u0301", "Sao Tome"),
        ("İstanbul", "istanbul"),
        ("Ana’s “ﬁrst” ofﬁce", "Ana's first office"),
        ("the U.S. and U.S.A.", "US USA"),
        ("1,250,000 tonnes", "1250000 tonne"),
        ("co\xadoperation", "cooperate"),
        ("well-known", "well known"),
    ],
)
def test_spellings_meet(written, asked):
    assert terms(written) == terms(asked) != []


def test_neighbouring_words_stay_apart():
    assert terms("It ended.Then 3,4 and 1998,1999") == ["end", "then", "3", "4", "1998", "1999"]


def test_stop_words_and_query_syntax_give_nothing():
    assert terms('Who is the +-"*:()[]^~?') == []
