import pytest

from qa.semantics.graphs import graph_text
from qa.semantics.questions import parse_question, read_question


def summary(question):
    def word(variable):
        return None if variable is None else question.graph.nodes[variable]["predication"].text

    return question.kind, question.sort, word(question.open), [one.text for one in question.content.values()]


@pytest.mark.parametrize(
    ("notation", "expected"),
    [
        ("Who/WP/nsubj/1 bought:buy/VBD/ROOT/1 Acme/NNP/dobj/1", ("factoid", "person", "Who", ["bought", "Acme"])),
        (
            "What/WDT/det/1 country/NN/nsubj/2 mines:mine/VBZ/ROOT/2 tin/NN/dobj/2",
            ("factoid", "place", "country", ["country", "mines", "tin"]),
        ),
        (
            "How/WRB/advmod/1 many/JJ/amod/2 ships:ship/NNS/nsubj/3 sank:sink/VBD/ROOT/3",
            ("factoid", "count", "ships", ["ships", "sank"]),
        ),
        (
            "What/WP/attr/1 is:be/VBZ/ROOT/1 the/DT/det/3 name/NN/nsubj/1 of/IN/prep/3 the/DT/det/6 river/NN/pobj/4",
            ("factoid", "place", "river", ["river"]),
        ),
        ("What/WP/attr/1 is:be/VBZ/ROOT/1 a/DT/det/3 river/NN/nsubj/1", ("factoid", "any", "What", ["river"])),
        (
            "Name:name/VB/ROOT/0 the/DT/det/2 author/NN/dobj/0 of/IN/prep/2 Emma/NNP/pobj/3",
            ("factoid", "person", "author", ["author", "Emma"]),
        ),
        (
            "Vela/NNP/nsubj/1 closed:close/VBD/ROOT/1 in/IN/prep/1 what/WDT/det/4 year/NN/pobj/2",
            ("factoid", "year", "year", ["Vela", "closed"]),
        ),
        (
            "vela/NN/compound/2 launch/NN/compound/2 date/NN/ROOT/2",
            ("factoid", "time", "date", ["vela", "launch", "date"]),
        ),
        (
            "When/WRB/advmod/2 Ana/NNP/nsubj/2 left:leave/VBD/advcl/5 ,/,/punct/5 who/WP/nsubj/5 came:come/VBD/ROOT/5",
            ("factoid", "person", "who", ["Ana", "left", "came"]),
        ),
        (
            "Why/WRB/advmod/3 did:do/VBD/aux/3 Vela/NNP/nsubj/3 close/VB/ROOT/3",
            ("why", "any", "Why", ["Vela", "close"]),
        ),
        (
            "How/WRB/advmod/3 did:do/VBD/aux/3 Vela/NNP/nsubj/3 grow/VB/ROOT/3",
            ("how", "any", "How", ["Vela", "grow"]),
        ),
        (
            "Did:do/VBD/aux/4 men:man/NNS/nsubj/4 who/WP/nsubj/3 left:leave/VBD/relcl/1 return/VB/ROOT/4",
            ("yes/no", "any", None, ["men", "left", "return"]),
        ),
    ],
)
def test_kind_sort_and_open_variable(parsed, notation, expected):
    assert summary(read_question(parsed(notation))) == expected


@pytest.mark.parametrize(
    "text", ["when was the bridge built", "WHEN WAS THE BRIDGE BUILT?", "Can you tell me when the bridge was built?"]
)
def test_the_ways_that_people_type_one_question(text):
    assert summary(parse_question(text)) == ("factoid", "time", "When", ["bridge", "built"])


def test_a_verb_that_the_parser_takes_for_a_noun():
    assert (
        graph_text(parse_question("What did the cat chase?").graph) == "what(x0) cat(x3) chase(e5, ARG1: x3, ARG2: x0)"
    )


@pytest.mark.parametrize("text", ["?", "the of", "how", "how many", "which of", "what is", ", is"])
def test_a_question_without_content(text):
    assert not parse_question(text).content
