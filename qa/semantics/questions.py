"""A question as a graph with an open variable and an expected sort."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from coref import wordnet
from coref.lexicon import word_set
from coref.parser import load_parser
from qa.semantics.graphs import Predication, build_graph, predications
from qa.semantics.sorts import ANY, sort_of_noun

if TYPE_CHECKING:
    from networkx import DiGraph
    from spacy.tokens import Doc, Token

Kind = Literal["factoid", "why", "how", "yes/no"]


WH_WORDS = word_set("who whom whose what which when where why how")
AUXILIARIES = word_set("is are was were am do does did has have had can ca could will wo would shall should must might")
REQUESTS = word_set("name list give identify tell state find show define")
CLASSIFIERS = word_set("name kind type sort form example term title")
"""Nouns that pass the focus on: "the name of the river" asks for a river."""
FILLERS = word_set("please many much else exactly first full last")
SORT_OF_WH = {"who": "person", "whom": "person", "whose": "person", "when": "time", "where": "place"}
SORT_OF_DEGREE = {"many": "count", "much": "money", "long": "duration", "old": "duration", "often": "duration"}
PREAMBLE = re.compile(
    r"^(?:please,? )?(?:(?:can|could|would|do|does) (?:you|anyone) (?:please )?|i(?: want| need|'d like) to )?"
    rf"(?:tell me|know|explain|say|remember) (?=(?:{'|'.join(sorted(WH_WORDS))}|the) )",
    re.IGNORECASE,
)
HINT = "actually"
"""An adverb, put before a verb so that the parser knows it for one."""
WHY = re.compile(r"\b(?:how come|for what (?:reason|purpose)|what (?:is|was) the reason)\b")


@dataclass(frozen=True, slots=True, eq=False)
class Question:
    graph: DiGraph
    kind: Kind
    sort: str
    word: str
    """The wh-word, or "" if there is none."""
    open: int | None
    """The variable that the answer binds."""
    focus: int | None
    """The noun that says what the answer is: "country" in "What country...?", "people" in "How many people...?"."""
    main: int | None
    """The main predicate."""
    content: dict[int, Predication]
    """The predications that a sentence should match."""
    offers_choice: bool
    """Whether the answer may be one of its own words, as in "Is it red or green?"."""


def parse_question(text: str) -> Question:
    # The parser learnt from edited text, and reads a search query better when it looks like a sentence.
    text = PREAMBLE.sub("", " ".join(text.split()))
    first = text.partition(" ")[0].lower()
    text = text.capitalize() if text.isupper() else text[:1].upper() + text[1:]
    if text[-1:] not in "?.!" and (first in WH_WORDS or first in AUXILIARIES):
        text += "?"
    doc = load_parser()(text)
    if (verb := _missed_verb(doc)) is None:
        return read_question(doc)
    return read_question(load_parser()(f"{text[: verb.idx]}{HINT} {text[verb.idx :]}"), hint=verb.i)


def _missed_verb(doc: Doc) -> Token | None:
    """The verb that "did" calls for, if the parser found none: it reads "What did the cat chase?" as of a chase."""
    do = next((token for token in doc[:5] if token.lower_ in ("do", "does", "did")), None)
    if do is None or (do.dep_ == "aux" and do.head.pos_ == "VERB"):
        return None
    for token in doc[do.i + 2 :]:
        could_be = token.is_lower and wordnet.entry(token.text, "v").senses
        could_start = token.nbor(-1).tag_ not in ("DT", "IN", "TO", "POS", "PRP$", "CC", "HYPH")
        could_end = not _next_word(token) or token.nbor().pos_ not in ("NOUN", "NUM", "VERB")
        # "Who did the music for the play?" has its verb already.
        if could_be and could_start and could_end and not (doc[0].lower_ == "who" and token.dep_ == "pobj"):
            return token
    return None


def read_question(doc: Doc, hint: int | None = None) -> Question:
    """`hint` is the number of a token that was put in only for the parser."""
    graph = build_graph(doc[:])
    graph.remove_nodes_from([hint])
    wh = _wh_word(doc)
    request = _request(doc)
    kind = _kind(doc, wh, request)
    variable, focus, sort, spent = _asked(doc, wh, request) if kind == "factoid" else (wh, None, ANY, [])
    ignored = {token.i for token in (*spent, wh, request) if token is not None}
    content = {
        number: predication
        for number, predication in predications(graph).items()
        if predication.pos and number not in ignored and doc[number].lower_ != "please"
    }
    noun = focus.i if focus is not None and focus.i in content else None
    opened = variable.i if variable is not None and variable.i in graph else None
    verbs = [number for number, word in content.items() if word.pos == "v" and doc[number].dep_ != "amod"]
    main = min(verbs, key=lambda verb: (not graph.has_edge(verb, opened), len(list(doc[verb].ancestors))), default=noun)
    return Question(graph, kind, sort, wh.lower_ if wh else "", opened, noun, main, content, _offers_choice(doc))


def _next_word(token: Token) -> str:
    return token.nbor().lower_ if token.i + 1 < len(token.doc) else ""


def _wh_word(doc: Doc) -> Token | None:
    """The word that asks, at the front or in situ, as against one that opens a relative or adverbial clause."""
    found = [token for token in doc if token.lower_ in WH_WORDS and (token.is_sent_start or not token.is_title)]
    if asking := [token for token in found if not _subordinates(token)]:
        return asking[0]
    # Without inversion, something has to ask, whatever the parser made of it.
    asks = found and (found[0].i == 0 or (doc[-1].text == "?" and not _is_inverted(doc)))
    return found[0] if asks else None


def _subordinates(wh: Token) -> bool:
    if wh.lower_ in ("when", "where"):
        return _next_word(wh) not in AUXILIARIES and _next_word(wh) not in ("?", ".", "", "'s")
    return wh.i > 1 and wh.lower_ not in ("what", "how", "why") and "relcl" in (wh.head.dep_, wh.head.head.dep_)


def _request(doc: Doc) -> Token | None:
    """The verb of an imperative such as "Name the longest river"."""
    first = next((token for token in doc if token.lower_ != "please" and not token.is_punct), None)
    if first is None or first.lower_ not in REQUESTS:
        return None
    return first if first.pos_ == "VERB" or _next_word(first) in ("the", "a", "an", "me") else None


def _kind(doc: Doc, wh: Token | None, request: Token | None) -> Kind:
    if (wh and wh.lower_ == "why") or WHY.search(doc.text.lower()):
        return "why"
    if wh and wh.lower_ == "how":
        return "factoid" if _degree(wh) else "how"
    return "yes/no" if _is_inverted(doc) and not (wh or request or _offers_choice(doc)) else "factoid"


def _offers_choice(doc: Doc) -> bool:
    return any(token.lower_ == "or" and _next_word(token) != "not" for token in doc)


def _is_inverted(doc: Doc) -> bool:
    return any(token.lower_ in AUXILIARIES and (token.i == 0 or token.nbor(-1).text == ",") for token in doc)


def _degree(how: Token) -> Token | None:
    """The "far" of "how far"."""
    return how.nbor() if _next_word(how) and (how.nbor().pos_ in ("ADJ", "ADV")) else None


def _asked(doc: Doc, wh: Token | None, request: Token | None) -> tuple[Token | None, Token | None, str, list[Token]]:
    """A factoid's open variable, focus and sort, and the words that only serve to ask."""
    if wh and (degree := _degree(wh)) and wh.lower_ == "how":
        unit = _noun_after(degree) if degree.lower_ in ("many", "much") else None
        sort = SORT_OF_DEGREE.get(degree.lower_, "measure")
        if unit and sort == "money" and unit.lower_ != "money":
            sort = "measure"
        return unit or degree, unit, sort, [degree] if degree.lower_ in SORT_OF_DEGREE else []
    if wh and wh.lower_ in ("when", "where", "whose"):
        return wh, None, SORT_OF_WH[wh.lower_], []
    determined = _noun_after(wh) if wh and wh.lower_ in ("what", "which") else None
    noun = determined or _described(doc, wh, request)
    spent: list[Token] = []
    classified = False
    while noun and noun.lemma_.lower() in CLASSIFIERS and (inner := _classified(noun)) and inner.pos_ == "NOUN":
        spent += [noun, *(child for child in noun.lefts if child.lower_ in FILLERS)]
        classified |= noun.lemma_.lower() not in ("name", "title")
        noun = inner
    defined = noun is not None and wh is not None and not (determined or spent) and _is_to_be_defined(noun)
    sort = sort_of_noun(noun.lemma_.lower()) if noun and not (classified or defined) else ANY
    if wh and wh.lower_ in SORT_OF_WH and sort != "organisation" and not (defined and noun and noun.pos_ == "PROPN"):
        sort = "person"
    if noun and determined and noun.lemma_.lower() in ("year", "date", "percentage", "percent"):
        spent.append(noun)
    return determined or (noun if spent or not wh else wh), noun, sort, spent


def _is_to_be_defined(noun: Token) -> bool:
    """Whether it is as in "What is a river?" or "Who is Ana Ruiz?", which ask for no river and no person."""
    return all(child.dep_ == "compound" or child.lower_ in ("a", "an") for child in noun.children)


def _noun_after(word: Token) -> Token | None:
    """The head of the noun phrase that a word such as "which" or "many" opens."""
    determines = word.dep_ in ("det", "amod") and word.head.pos_ in ("NOUN", "PROPN") and word.head.i > word.i
    if determines and _next_word(word) not in AUXILIARIES:
        return word.head
    if _next_word(word) == "of":
        return next(word.nbor().rights, None)
    noun = None
    for token in word.doc[word.i + 1 :]:
        if token.pos_ not in ("NOUN", "PROPN", "ADJ", "NUM"):
            break
        noun = token if token.pos_ in ("NOUN", "PROPN") else noun
    return noun


def _described(doc: Doc, wh: Token | None, request: Token | None) -> Token | None:
    """The noun that the answer is said to be: "What is the capital...", "Name the river...", "vela launch date"."""
    if wh is None:
        nouns = [token for token in doc if token.pos_ == "NOUN" and token != request]
        if not request and nouns and nouns[-1].i and nouns[-1].nbor(-1).pos_ in ("NOUN", "PROPN"):
            return nouns[-1]
        return next((token for token in nouns if token.dep_ not in ("compound", "poss", "nmod")), None)
    if wh.head.lemma_ != "be":
        return None
    sides = (child for child in wh.head.children if child.dep_ in ("nsubj", "attr"))
    return next((side for side in sides if side != wh and side.pos_ in ("NOUN", "PROPN")), None)


def _classified(classifier: Token) -> Token | None:
    for child in classifier.children:
        if child.dep_ == "poss":
            return child
        if child.lower_ in ("of", "for"):
            return next((token for token in child.rights if token.dep_ == "pobj"), None)
    return None
