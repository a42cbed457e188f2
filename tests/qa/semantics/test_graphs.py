import pytest

from qa.semantics.graphs import build_graph, graph_text

CASES = {
    "active": (
        "Acme/NNP/nsubj/1 bought:buy/VBD/ROOT/1 Vela/NNP/dobj/1",
        "acme(x0) buy(e1, ARG1: x0, ARG2: x2) vela(x2)",
    ),
    "passive": (
        "Vela/NNP/nsubjpass/2 was:be/VBD/auxpass/2 bought:buy/VBN/ROOT/2 by/IN/agent/2 Acme/NNP/pobj/3",
        "vela(x0) buy(e2, ARG1: x4, ARG2: x0) acme(x4)",
    ),
    "passive of a ditransitive": (
        "Ana/NNP/nsubjpass/2 was:be/VBD/auxpass/2 given:give/VBN/ROOT/2 money/NN/dobj/2",
        "ana(x0) give(e2, ARG2: x3, ARG3: x0) money(x3)",
    ),
    "relative clause": (
        "firms:firm/NNS/ROOT/0 that/WDT/dobj/3 Acme/NNP/nsubj/3 bought:buy/VBD/relcl/0",
        "firm(x0) acme(x2) buy(e3, ARG1: x2, ARG2: x0)",
    ),
    "relative clause without a pronoun": (
        "firms:firm/NNS/ROOT/0 Acme/NNP/nsubj/2 bought:buy/VBD/relcl/0",
        "firm(x0) acme(x1) buy(e2, ARG1: x1, ARG2: x0)",
    ),
    "reduced relative": (
        "firms:firm/NNS/ROOT/0 bought:buy/VBN/acl/0 in/IN/prep/1 1998/CD/pobj/2",
        "firm(x0) buy(e1, ARG2: x0, in: x3) 1998(x3)",
    ),
    "subject control": (
        "Ana/NNP/nsubj/1 tried:try/VBD/ROOT/1 to/TO/aux/3 leave/VB/xcomp/1",
        "ana(x0) try(e1, ARG1: x0, ARG2: e3) leave(e3, ARG1: x0)",
    ),
    "object control": (
        "Ana/NNP/nsubj/1 told:tell/VBD/ROOT/1 Luis/NNP/dobj/1 to/TO/aux/4 leave/VB/xcomp/1",
        "ana(x0) tell(e1, ARG1: x0, ARG2: x2 & e4) luis(x2) leave(e4, ARG1: x2)",
    ),
    "apposition": (
        "China/NNP/ROOT/0 ,/,/punct/0 the/DT/det/3 producer/NN/appos/0",
        "china(x0, =: x3) producer(x3)",
    ),
    "title": (
        "president/NN/compound/1 Ruiz/NNP/ROOT/1/PERSON",
        "president(x0) ruiz(x1, =: x0)",
    ),
    "copula": (
        "Vela/NNP/nsubj/1 is:be/VBZ/ROOT/1 a/DT/det/3 firm/NN/attr/1 in/IN/prep/1 Spain/NNP/pobj/4",
        "vela(x0) firm(x3, =: x0, in: x5) spain(x5)",
    ),
    "coordinated subjects and verbs": (
        "Ana/NNP/nsubj/3 and/CC/cc/0 Luis/NNP/conj/0 came:come/VBD/ROOT/3 and/CC/cc/3 left:leave/VBD/conj/3",
        "ana(x0, and: x2) luis(x2) come(e3, ARG1: x0 & x2, and: e5) leave(e5, ARG1: x0 & x2)",
    ),
    "possessive": ("Vela/NNP/poss/2 's/POS/case/0 founder/NN/ROOT/2", "vela(x0) founder(x2, of: x0)"),
    "negation": (
        "Ana/NNP/nsubj/3 did:do/VBD/aux/3 not/RB/neg/3 leave/VB/ROOT/3",
        "ana(x0) not leave(e3, ARG1: x0)",
    ),
    "not until": (
        "Ana/NNP/nsubj/3 did:do/VBD/aux/3 not/RB/neg/3 leave/VB/ROOT/3 until/IN/prep/3 May/NNP/pobj/4",
        "ana(x0) leave(e3, ARG1: x0, until: x5) may(x5)",
    ),
    "stranded preposition": (
        "Who/WP/pobj/3 was:be/VBD/auxpass/3 Acme/NNP/nsubjpass/3 bought:buy/VBN/ROOT/3 by/IN/agent/3",
        "who(x0) acme(x2) buy(e3, ARG1: x0, ARG2: x2)",
    ),
    "a fronted object parsed as the auxiliary's subject": (
        "Who/WP/nsubj/1 did:do/VBD/aux/3 Acme/NNP/nsubj/3 buy/VB/ROOT/3",
        "who(x0) acme(x2) buy(e3, ARG1: x2, ARG2: x0)",
    ),
    "the bare verb after do": (
        "What/WP/dobj/3 did:do/VBD/aux/3 Ana/NNP/nsubj/3 found:find/VB/ROOT/3",
        "what(x0) ana(x2) found(e3, ARG1: x2, ARG2: x0)",
    ),
}


@pytest.mark.parametrize(("notation", "expected"), CASES.values(), ids=CASES)
def test_roles_are_normalised(parsed, notation, expected):
    assert graph_text(build_graph(parsed(notation)[:])) == expected


def test_every_member_of_a_long_list_has_the_role(parsed):
    members = " ".join(f"n{number}/NN/conj/{number}" for number in range(1, 500))
    graph = build_graph(parsed(f"Buy:buy/VB/ROOT/0 n0/NN/dobj/0 {members}")[:])
    assert graph.out_degree(0) == 500
