"""The `paper` preset, with the real parser and the shipped weights."""

import pytest

from qa import AnaphoraError, Index

DOCUMENTS = {
    "vela": "Ana Ruiz trained as an engineer. She founded Vela in 1998. The company employs 40 people.",
    "deals": "Acme bought Orion in 2005. Acme was bought by Bolt Industries in 2011.",
    "denials": "Helix was not acquired by Norton Holdings. Zenith was bought by Kestrel.",
    "mill": "The mill closed in 1970 because the river dried up.",
    "chain": "Initech acquired Globex in 2003, and Globex acquired Hooli for $4 million.",
    "again": "Ana Ruiz founded Vela.",
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    for name, text in DOCUMENTS.items():
        (folder / f"{name}.txt").write_text(text)
    index = Index(tmp_path_factory.mktemp("index"))
    index.add(folder)
    return lambda question, **settings: index.ask(question, preset="paper", **settings)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Who did Acme buy?", "Orion"),
        ("Who bought Acme?", "Bolt Industries"),
        ("Who did Globex acquire?", "Hooli"),
        ("Who acquired Globex?", "Initech"),
        ("How much did Globex acquire Hooli for?", "$4 million"),
        ("when did ana ruiz found vela", "1998"),
        ("How many people does Vela employ?", "40"),
        ("Name the founder of Vela.", "Ana Ruiz"),
        ("Why did the mill close?", "because the river dried up"),
        ("Was Helix acquired by Norton Holdings?", "Helix was not acquired by Norton Holdings."),
    ],
)
def test_answers(ask, question, answer):
    result = ask(question)
    assert (result.answered, result.answers[0].text) == (True, answer)


@pytest.mark.parametrize(
    "question",
    [
        "When was Zenith bought?",
        "Who acquired Helix?",
        "Who did Zenith buy?",
        "Who painted the river at Giverny?",
        "Who sold Orion?",
    ],
)
def test_denied_reversed_or_unrelated_text_gives_no_answer(ask, question):
    assert not ask(question).answered


def test_a_pronoun_answers_by_its_antecedent(ask):
    best = ask("Who founded Vela in 1998?").answers[0]
    assert (best.text, best.start, best.sentence) == ("Ana Ruiz", 0, "She founded Vela in 1998.")
    assert [(link.anaphor.text, link.antecedent.text) for link in best.links] == [("She", "Ana Ruiz")]
    assert "She" not in [answer.text for answer in ask("Who founded Vela in 1998?", strategy="baseline").answers]


def test_one_answer_cites_each_of_its_places(ask):
    best = ask("Who founded Vela?").answers[0]
    assert {place.sentence for place in (best, *best.citations)} == {DOCUMENTS["again"], "She founded Vela in 1998."}


def test_a_folder_without_weights_is_refused(ask, tmp_path):
    with pytest.raises(AnaphoraError, match="qa train matcher"):
        ask("Who founded Vela?", weights=str(tmp_path))
