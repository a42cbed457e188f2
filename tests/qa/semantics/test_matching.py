import pytest

from qa.semantics.clauses import bearing_clause
from qa.semantics.graphs import build_graph
from qa.semantics.matching import Matcher
from qa.semantics.phrases import fillers
from qa.semantics.questions import read_question

WHO_BOUGHT_ACME = "Who/WP/nsubj/1 bought:buy/VBD/ROOT/1 Acme/NNP/dobj/1"
WHOM_ACME_BOUGHT = "Who/WP/dobj/3 did:do/VBD/aux/3 Acme/NNP/nsubj/3 buy/VB/ROOT/3"
BOUGHT_BY_BOLT = "Acme/NNP/nsubjpass/2 was:be/VBD/auxpass/2 bought:buy/VBN/ROOT/2 by/IN/agent/2 Bolt/NNP/pobj/3"
NOT_BY_BOLT = (
    "Acme/NNP/nsubjpass/3 was:be/VBD/auxpass/3 not/RB/neg/3 bought:buy/VBN/ROOT/3 by/IN/agent/3 Bolt/NNP/pobj/4"
)


@pytest.fixture
def match(parsed):
    def make(question, sentence, features="wordnet-ne", idf=None, title=()):
        matcher = Matcher(read_question(parsed(question)), idf or {}, features)
        return matcher.match(build_graph(parsed(sentence)[:]), title)

    return make


def words_where(match, test):
    return [word.text for variable, word in match.predications.items() if test(variable)]


def test_roles_decide_which_phrase_fills_the_open_variable(match):
    both = f"{BOUGHT_BY_BOLT} and/CC/cc/2 then/RB/advmod/8 Acme/NNP/nsubj/8 bought:buy/VBD/conj/2 Vela/NNP/dobj/8"
    assert words_where(found := match(WHO_BOUGHT_ACME, both), lambda v: found.fills(v) == 1) == ["Bolt"]
    assert words_where(found := match(WHOM_ACME_BOUGHT, both), lambda v: found.fills(v) == 1) == ["Vela"]


@pytest.mark.parametrize(
    ("question", "sentence", "conflict"),
    [
        (WHO_BOUGHT_ACME, BOUGHT_BY_BOLT, None),
        (WHOM_ACME_BOUGHT, BOUGHT_BY_BOLT, "reversal"),
        (WHO_BOUGHT_ACME, NOT_BY_BOLT, "polarity"),
        (WHO_BOUGHT_ACME, "Bolt/NNP/nsubj/1 sold:sell/VBD/ROOT/1 Acme/NNP/dobj/1", "antonym"),
        (WHO_BOUGHT_ACME, "Bolt/NNP/nsubj/1 sold:sell/VBD/ROOT/1 fish/NN/dobj/1", None),
        ("Did:do/VBD/aux/2 Bolt/NNP/nsubj/2 buy/VB/ROOT/2 Acme/NNP/dobj/2", NOT_BY_BOLT, None),
        (WHOM_ACME_BOUGHT.replace("buy", "meet"), "Bolt/NNP/nsubj/1 met:meet/VBD/ROOT/1 Acme/NNP/dobj/1", None),
    ],
)
def test_a_conflict_bars_only_the_would_be_answer(match, question, sentence, conflict):
    found = match(question, sentence)
    assert found.conflict == conflict
    assert words_where(found, found.is_barred) == (["Bolt"] if conflict else [])


@pytest.mark.parametrize(
    ("asked", "said", "relation", "needs"),
    [
        ("producer", "producers:producer", "same", "rmrs"),
        ("founder", "foundation", None, None),
        ("producer", "produce", "morphology", "morph"),
        ("film", "movie", "synonym", "wordnet-ne"),
        ("soul", "inhabitant", "hyponym", "wordnet-ne"),
        ("inhabitant", "soul", None, None),
    ],
)
def test_each_set_of_features_adds_to_the_one_before(match, asked, said, relation, needs):
    sets = ["rmrs", "morph", "wordnet-ne"]
    for number, features in enumerate(sets):
        pairs = match(f"{asked}/NN/ROOT/0", f"{said}/NN/ROOT/0", features).pairs.values()
        assert [pair.relation for pair in pairs] == ([relation] if needs in sets[: number + 1] else [])


def test_a_verb_matches_the_noun_made_of_it_with_its_roles(match):
    question = "Who/WP/nsubj/1 founded:found/VBD/ROOT/1 Vela/NNP/dobj/1"
    found = match(question, "Ana/NNP/ROOT/0/PERSON ,/,/punct/0 founder/NN/appos/0 of/IN/prep/2 Vela/NNP/pobj/3")
    assert (found.features["roles"], found.features["open_role"]) == (1, 1)


def test_the_sort_counts_only_with_named_entities(match):
    question, sentence = "When/WRB/advmod/1 closed:close/VBD/ROOT/1", "closed:close/VBD/ROOT/0 in/IN/prep/0 "
    dated, placed = f"{sentence} 1998/CD/pobj/1/DATE", f"{sentence} Peru/NNP/pobj/1/GPE"
    assert [match(question, one).features["sort"] for one in (dated, placed)] == [1, 0]
    assert match(question, dated, "morph").features == match(question, placed, "morph").features


def test_words_count_for_their_rarity_and_a_title_fills_gaps(match):
    sentence, idf = "Bolt/NNP/nsubj/1 bought:buy/VBD/ROOT/1 it/PRP/dobj/1", {"bought": 1, "acm": 3}
    alone, titled = (match(WHO_BOUGHT_ACME, sentence, idf=idf, title=title).features for title in ((), ["acm"]))
    assert (alone["predicates"], alone["names_missing"], alone["title"]) == (0.25, 0.75, 0)
    assert (titled["predicates"], titled["names_missing"], titled["title"]) == (0.25, 0, 0.75)


def test_phrases_that_could_answer(parsed):
    doc = parsed(
        "She/PRP/nsubj/1 met:meet/VBD/ROOT/1 the/DT/det/3 mayor/NN/dobj/1 of/IN/prep/3 Lima/NNP/pobj/4/GPE "
        ",/,/punct/5 Peru/NNP/appos/5/GPE in/IN/prep/1 May/NNP/pobj/8/DATE 1998/CD/nummod/9/I-DATE"
    )
    found = {doc[one.start : one.end].text for one in fillers(doc[:])}
    assert found == {"mayor", "mayor of Lima", "Lima", "Peru", "Lima, Peru", "May 1998", "1998"}


@pytest.mark.parametrize(
    ("word", "expected"),
    [("Why", "because sales fell"), ("How", "by vote"), ("", "Vela closed by vote because sales fell.")],
)
def test_the_clause_that_bears_on_a_question(parsed, match, word, expected):
    asked = "did:do/VBD/aux/2 Vela/NNP/nsubj/2 close/VB/ROOT/2"
    question = f"{word}/WRB/advmod/3 {asked.replace('/2', '/3')}" if word else asked
    sentence = (
        "Vela/NNP/nsubj/1 closed:close/VBD/ROOT/1 by/IN/prep/1 vote/NN/pobj/2 because/IN/mark/6 "
        "sales:sale/NNS/nsubj/6 fell:fall/VBD/advcl/1 ././punct/1"
    )
    assert bearing_clause(match(question, sentence), parsed(sentence)[:]).text == expected
