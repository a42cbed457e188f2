"""A parsed sentence as an rMRS-style graph: elementary predications over variables, joined by roles.

A variable is the number of the token that introduces it. Each node has a `predication` and a `weight`, which is below
1 only for what was merged in through an uncertain link. Each edge has a `role`: ARG1 to ARG3 whatever the voice, a
preposition, `mod`, `and`, or `=` for an equality of variables.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from coref import wordnet
from qa.store.terms import terms

if TYPE_CHECKING:
    from networkx import DiGraph
    from spacy.tokens import Span, Token

EQUALS = "="
OPEN_CLASSES = {**wordnet.PARTS_OF_SPEECH, "NUM": "n", "X": "n", "INTJ": "n"}
WH_TAGS = {"WP", "WP$", "WDT", "WRB"}
NEGATIONS = {"not", "n't", "n’t", "never", "no", "neither"}
SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass"}
ROLES = {"dobj": "ARG2", "ccomp": "ARG2", "xcomp": "ARG2", "dative": "ARG3", "oprd": "ARG3", "poss": "of"}
NAMING_VERBS = {"call", "name", "rename", "title", "term", "dub", "nickname", "know", "become", "remain"}
YEAR = re.compile(r"1\d{3}|20\d\d")

Edge = tuple[int, int, str]


class Predication(NamedTuple):
    predicate: str
    """The lemma, in lower case."""
    text: str
    stem: str
    pos: wordnet.Pos | None
    """The major part of speech, without subtypes. None for a closed-class word, which the matcher ignores."""
    proper: bool
    entity: str
    """spaCy's entity type, or NAME for a proper name that it gave none."""
    negated: bool


def build_graph(sentence: Span) -> DiGraph:
    from networkx import DiGraph

    graph = DiGraph()
    tokens = [token for token in sentence if _has_variable(token)]
    negated = {_variable(token.head).i for token in sentence if _negates(token)}
    graph.add_nodes_from((t.i, {"predication": _predication(t, t.i in negated), "weight": 1.0}) for t in tokens)
    edges = [
        edge for token in sentence if token.pos_ != "PUNCT" for edge in (*_attachments(token), *_predicating(token))
    ]
    graph.add_edges_from((a, b, {"role": role}) for a, b, role in edges if a != b and a in graph and b in graph)
    return graph


def predications(graph: DiGraph) -> dict[int, Predication]:
    return dict(graph.nodes(data="predication"))


def variable_name(graph: DiGraph, variable: int) -> str:
    """`e3` for an event or state and `x3` for an individual, as in MRS."""
    return f"{'e' if graph.nodes[variable]['predication'].pos in ('v', 'a', 'r') else 'x'}{variable}"


def roles_of(graph: DiGraph, variable: int) -> dict[str, str]:
    """A predication's arguments by role. Coordinated ones share their role."""
    roles: dict[str, list[str]] = {}
    for _, argument, role in sorted(graph.out_edges(variable, data="role")):
        roles.setdefault(role, []).append(variable_name(graph, argument))
    return {role: " & ".join(names) for role, names in sorted(roles.items())}


def written(predication: Predication) -> str:
    return f"not {predication.predicate}" if predication.negated else predication.predicate


def graph_text(graph: DiGraph) -> str:
    """Such as `ana(x0) found(e1, ARG1: x0, ARG2: x2) vela(x2)`."""

    def one(variable: int, predication: Predication) -> str:
        roles = (f", {role}: {names}" for role, names in roles_of(graph, variable).items())
        return f"{written(predication)}({variable_name(graph, variable)}{''.join(roles)})"

    return " ".join(one(*pair) for pair in sorted(predications(graph).items()))


@lru_cache(maxsize=1 << 16)
def _stem(word: str) -> str:
    return " ".join(terms(word))


def _predication(token: Token, negated: bool) -> Predication:
    text = token.text
    stem = _stem(text)
    pos = OPEN_CLASSES.get(token.pos_) if stem and token.tag_ not in WH_TAGS else None
    # After "did" a verb is its own lemma, so "What did she found?" is not about finding.
    is_bare = pos == "v" and any(left.dep_ == "aux" and left.lemma_ == "do" for left in token.lefts)
    lemma = token.lemma_.lower() if pos and not is_bare else token.lower_
    return Predication(lemma, text, stem, pos, token.pos_ == "PROPN", entity_type(token), negated)


def entity_type(token: Token) -> str:
    entity = token.ent_type_ or {"NUM": "CARDINAL", "PROPN": "NAME"}.get(token.pos_, "")
    return "DATE" if entity == "CARDINAL" and YEAR.fullmatch(token.text) else entity


def _has_variable(token: Token) -> bool:
    if token.tag_ in WH_TAGS:
        return token.dep_ != "det" and _relativised(token) is None
    return (token.pos_ in OPEN_CLASSES or token.pos_ == "PRON") and token.dep_ != "expl" and token.lemma_ != "be"


def _negates(token: Token) -> bool:
    """Neither "not only" nor "did not open until May" denies anything."""
    if token.lower_ not in NEGATIONS or token.dep_ not in ("neg", "det"):
        return False
    limited = any(child.left_edge.lower_ in ("until", "till", "since") for child in token.head.children)
    return not limited and token.doc[token.i + 1 : token.i + 2].text not in ("only", "just")


def _child(token: Token, *deps: str) -> Token | None:
    return next((child for child in token.children if child.dep_ in deps), None)


def _complement(copula: Token) -> Token | None:
    """What a copula predicates. In "What is the capital?" the parser may call either side the subject."""
    found = [child for child in copula.children if child.dep_ in ("attr", "acomp")]
    return found[-1] if found else None


def _relativised(pronoun: Token) -> Token | None:
    """The noun that a relative pronoun stands for."""
    for ancestor in pronoun.ancestors:
        if ancestor.dep_ == "relcl":
            return ancestor.head if ancestor.head.i < pronoun.i < ancestor.i else None
    return None


def _variable(token: Token) -> Token:
    """The token that introduces this one's variable: a copula and a relative pronoun have none of their own."""
    if token.lemma_ == "be":
        token = _complement(token) or next(iter(_subjects(token)), token)
    return (token.tag_ in WH_TAGS and _relativised(token)) or token


def _members(token: Token) -> list[Token]:
    """A token and those that are coordinated after it."""
    members = [token]
    for member in members:
        members += (child for child in member.rights if child.dep_ == "conj")
    return members


def _subjects(verb: Token) -> list[Token]:
    """The surface subjects, also those understood through coordination, control or a reduced relative."""
    if overt := [child for child in verb.children if child.dep_ in SUBJECTS and not _is_fronted_object(child)]:
        return _members(overt[0])
    dep, head = verb.dep_, verb.head
    if dep in ("acl", "relcl", "amod"):
        return [head]
    if dep == "xcomp" and head.lemma_ != "promise" and (controller := _child(head, "dobj")):
        return _members(controller)
    if dep == "pcomp":
        head = head.head
    return _subjects(head) if dep in ("conj", "xcomp", "advcl", "pcomp") and head.pos_ in ("VERB", "AUX") else []


def _is_passive(verb: Token) -> bool:
    if _child(verb, "auxpass", "agent"):
        return True
    if verb.tag_ != "VBN" or _child(verb, "aux", "nsubj", "dobj"):
        return False
    return verb.dep_ != "conj" or _is_passive(verb.head)


def _predicating(verb: Token) -> Iterator[Edge]:
    """The edges between a verb or copula and its subjects."""
    if verb.pos_ not in ("VERB", "AUX") or verb.dep_ in ("aux", "auxpass"):
        return
    subjects = [_variable(subject).i for subject in _subjects(verb)]
    if verb.lemma_ == "be":
        for complement in _members(found) if (found := _complement(verb)) else []:
            role = "ARG1" if complement.pos_ in ("ADJ", "VERB") else EQUALS
            yield from ((complement.i, subject, role) for subject in subjects)
        return
    passive, direct = _is_passive(verb), _child(verb, "dobj")
    role = "ARG1" if not passive else "ARG3" if direct else "ARG2"
    yield from ((verb.i, subject, role) for subject in subjects)
    if verb.dep_ == "relcl" and verb.head.i not in subjects and not any(t.tag_ in WH_TAGS for t in verb.subtree):
        yield verb.i, verb.head.i, "mod" if direct or passive else "ARG2"
    if verb.lemma_ in NAMING_VERBS and (name := _given_name(verb)):
        yield from ((name.i, named, EQUALS) for named in ([_variable(direct).i] if direct else subjects))


def _given_name(verb: Token) -> Token | None:
    """The "Vela" of "is called Vela" and "is known as Vela"."""
    marker = next((child for child in verb.rights if child.lower_ == "as"), None)
    return _child(verb, "oprd", "attr") or (marker and _child(marker, "pobj"))


def _attachments(token: Token) -> Iterator[Edge]:
    """The edges from a token's governor to it and its conjuncts, unless it is a subject."""
    dep, head = token.dep_, token.head
    if dep in SUBJECTS and head.pos_ in ("VERB", "AUX") and not _is_fronted_object(token):
        return
    if dep in ("ROOT", "acl", "relcl", "prep", "det", "aux", "auxpass", "cc", "case"):
        return
    if dep == "conj":
        yield _variable(head).i, _variable(token).i, "and"
    elif not (dep == "amod" and token.pos_ == "VERB"):
        governor, role = _governor(token)
        yield from ((_variable(governor).i, _variable(member).i, role) for member in _members(token))


def _governor(token: Token) -> tuple[Token, str]:
    dep, head = token.dep_, _head(token)
    if preposition := head if dep in ("pobj", "pcomp") and head.pos_ != "VERB" else _stranded(token):
        return _through(preposition, token)
    if (dep == "appos" and token.pos_ != "NUM") or (dep in ("compound", "nmod") and _is_title(token)):
        return head, EQUALS
    if _is_fronted_object(token):
        return head, "ARG2"
    return head, ROLES.get(dep, head.lower_ if dep == "pobj" else "mod")


def _is_fronted_object(token: Token) -> bool:
    """Whether it is the "Who" of "Who did Acme buy?", which the parser often takes for a second subject."""
    if token.dep_ not in ("nsubj", "dep", "dative", "attr") or token.left_edge.tag_ not in ("WP", "WDT"):
        return False
    verb = _head(token)
    return verb.pos_ == "VERB" and any(left.dep_ in SUBJECTS and left.i > token.i for left in verb.lefts)


def _head(token: Token) -> Token:
    """Its head, or the main verb if it was hung on an auxiliary."""
    return token.head.head if token.head.dep_ in ("aux", "auxpass") else token.head


def _stranded(token: Token) -> Token | None:
    """The "by" that belongs with "Who" in "Who was it bought by?"."""
    if token.dep_ not in ("pobj", "dobj", "dep", "attr", "nsubj") or token.left_edge.tag_ not in WH_TAGS:
        return None
    return next(
        (t for t in _head(token).rights if t.dep_ in ("prep", "agent") and not t.n_rights and not t.n_lefts), None
    )


def _through(preposition: Token, token: Token) -> tuple[Token, str]:
    """The governor and role of a preposition's object."""
    role = {"agent": "ARG1", "dative": "ARG3"}.get(preposition.dep_, preposition.lower_)
    governor = preposition.head
    while governor.pos_ == "ADP" and governor.head != governor:
        governor = governor.head
    if role == "by" and token.lower_ in ("who", "whom"):
        return governor, "ARG1"
    return governor, EQUALS if role == "of" and governor.lower_ == "which" else role


def _is_title(token: Token) -> bool:
    """Whether it is the "President" of "President Ana Ruiz", which is an apposition without the comma."""
    return token.head.ent_type_ == "PERSON" and not token.ent_type_ and wordnet.sorts(token.lower_)[:1] == ("person",)
