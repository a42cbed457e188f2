"""Finding the noun phrases of a parse, and what the resolvers ask about each."""

from __future__ import annotations

from typing import Generic, NamedTuple, TypeVar

from coref import lexicon, wordnet
from coref.lexicon import ANY, HUMAN, IT, PRONOUNS, THEY, Agreement, word_set
from coref.syntax import SUBJECTS, Syntax

KINDS = PRONOUN, NAME, COMMON, GROUP, QUANTIFIER = range(5)
ROLES = SUBJECT, EXISTENTIAL, OBJECT, INDIRECT, OBLIQUE, PREDICATE, MODIFIER, POSSESSOR, OTHER = range(9)
"""OBLIQUE follows a verb's preposition and MODIFIER a noun's. The first four are the argument slots, highest first."""
DETERMINERS = BARE, DEFINITE, INDEFINITE, DEICTIC, POSSESSED, QUANTIFIED = range(6)

_ROLES = {"dobj": OBJECT, "dative": INDIRECT, "attr": PREDICATE, "oprd": PREDICATE, "pobj": OBLIQUE, "poss": POSSESSOR}
_ROLES |= dict.fromkeys(SUBJECTS, SUBJECT)
_DETERMINERS = {"the": DEFINITE, "a": INDEFINITE, "an": INDEFINITE, "another": INDEFINITE}
_DETERMINERS |= dict.fromkeys(lexicon.DEMONSTRATIVES, DEICTIC)
_QUANTIFIERS = lexicon.PERSON_QUANTIFIERS | lexicon.THING_QUANTIFIERS
_INSIDE_A_PHRASE = word_set("compound amod nmod nummod det quantmod advmod punct case")
_PREMODIFIERS = word_set("det predet poss amod compound nmod nummod quantmod")
_NAME_LABELS = word_set("PERSON ORG GPE LOC FAC EVENT PRODUCT WORK_OF_ART LAW")
_PARTICLES = word_set("- de da del della di du van von der den la le al el bin ibn")
_CLOSERS = {"(": ")", "[": "]", "“": "”", '"': '"'}

T = TypeVar("T")


class Phrase(NamedTuple, Generic[T]):
    """A noun phrase as whole numbers, or many phrases as arrays of them. Places are tokens, and -1 is none."""

    head: T
    """For a coordination, its conjunction."""
    first: T
    last: T
    """Its modifiers and its of-phrase lie from `first` through `last`; clauses and appositions do not."""
    sentence: T
    paragraph: T
    kind: T
    likely: T
    possible: T
    sort: T
    determiner: T
    reflexive: T
    role: T
    """A conjunct or an appositive has the role and governor of the phrase that it hangs from."""
    conjunct: T
    appositive: T
    governor: T
    """The word whose argument, adjunct or possessor it is."""
    governor_end: T
    """Where all that the governor contains ends."""
    clause: T
    """The nearest verb above it."""
    subject: T
    """The subject of that verb, overt or understood."""
    depth: T
    """How many verbs stand above it."""
    embedded: T
    """Whether another noun phrase contains it."""
    adverbial: T
    """Whether it is in an adverbial prepositional phrase that is set before its verb."""
    in_heading: T


def find_phrases(syntax: Syntax) -> list[Phrase[int]]:
    """In the order of their heads."""
    kinds = (_kind(syntax, token) for token in range(len(syntax.words)))
    phrases = {head: _phrase(syntax, head, kind) for head, kind in enumerate(kinds) if kind is not None}
    groups = [group for phrase in phrases.values() if (group := _coordination(syntax, phrase, phrases))]
    return sorted([*phrases.values(), *groups])


def _kind(syntax: Syntax, token: int) -> int | None:
    """That of the phrase that this token heads, if it heads one."""
    word, tag, dep = syntax.lower[token], syntax.tags[token], syntax.deps[token]
    capitalised = word != syntax.words[token]
    is_acronym = syntax.words[token] == "IT" and not syntax.words[token - 1].isupper()
    if word in PRONOUNS and not is_acronym and not (capitalised and tag.startswith("NN")):
        return PRONOUN
    if capitalised and syntax.labels[token] in _NAME_LABELS:
        return NAME if _heads_name(syntax, token) else None
    if tag == "NNP" and dep in _INSIDE_A_PHRASE and _ends_full_name(syntax, token):
        return NAME
    if dep in _INSIDE_A_PHRASE or not word[0].isalnum() or word in ("n’t", "n't"):
        return None
    if word in _QUANTIFIERS:
        return QUANTIFIER
    if tag.startswith("NN"):
        return NAME if tag.startswith("NNP") else COMMON
    if dep not in _ROLES:
        return None
    if capitalised and word in lexicon.given_names():
        return NAME
    pointing = word in lexicon.DEMONSTRATIVES and not (word == "those" and syntax.children[token])
    return QUANTIFIER if tag in ("CD", "DT", "JJ", "JJS") and dep != "oprd" and not pointing else None


def _ends_full_name(syntax: Syntax, token: int) -> bool:
    """Whether it is a surname after a given name. The parser can read "Ana Ruiz sails" as one compound noun."""
    after_given = token > 0 and syntax.tags[token - 1] == "NNP" and syntax.lower[token - 1] in lexicon.given_names()
    return after_given and syntax.tags[token + 1 : token + 2] in (["NNS"], ["NN"], ["VBZ"])


def _entity(syntax: Syntax, token: int) -> tuple[int, int]:
    first = last = token
    while syntax.continues_entity[first]:
        first -= 1
    while syntax.continues_entity[last + 1]:
        last += 1
    return first, last


def _heads_name(syntax: Syntax, token: int) -> bool:
    """Whether this word of a named entity is the one that ties it to the sentence."""
    head = syntax.heads[token]
    if syntax.deps[token] in _INSIDE_A_PHRASE:
        ends = not syntax.continues_entity[token + 1] and syntax.tags[token].startswith("NN")
        return ends and head > token and syntax.labels[token] == "PERSON" and not syntax.tags[head].startswith("NNP")
    first, last = _entity(syntax, token)
    return head == token or not first <= head <= last or syntax.deps[token] == "conj"


def _phrase(syntax: Syntax, head: int, kind: int) -> Phrase[int]:
    first, last = (head, head) if kind == PRONOUN else _extent(syntax, head, kind)
    likely, possible, sort = _agreement(syntax, head, first, kind)
    role, governor = _function(syntax, head)
    if kind == COMMON and likely & HUMAN and _names_an_office(syntax, head):
        likely &= ~HUMAN
    clause, depth, embedded, adverbial = _surroundings(syntax, head)
    subject = syntax.subject(clause)
    return Phrase(
        head,
        first,
        last,
        syntax.sentences[head],
        syntax.paragraphs[head],
        kind,
        likely,
        possible,
        lexicon.SORTS.index(sort),
        _determiner(syntax, head),
        syntax.lower[head] in lexicon.REFLEXIVES,
        role,
        syntax.deps[head] == "conj",
        syntax.deps[head] == "appos",
        governor,
        syntax.right[governor],
        clause,
        -1 if subject is None else subject,
        depth,
        embedded,
        adverbial,
        head in syntax.headings,
    )


def _extent(syntax: Syntax, head: int, kind: int) -> tuple[int, int]:
    """The tight phrase: "the 15 countries" and "the University of Paris", without any clause that follows."""
    first, last = head, _last_word(syntax, head, kind)
    for child in syntax.children[head]:
        if child < head and syntax.deps[child] in _PREMODIFIERS:
            first = syntax.left[child]
            break
    if kind == NAME and _ends_full_name(syntax, head):
        first = min(first, head - 1)
    if kind == NAME and syntax.labels[head] in _NAME_LABELS and not _coordinates_people(syntax, head):
        first = min(first, _entity(syntax, head)[0])
    if kind == NAME:
        start = name_start(syntax, first, head)
        if _after_description(syntax, start, head) or (syntax.labels[head] == "PERSON" and start - first > 1):
            first = start
    if first < head - 2:
        first = max((token + 1 for token in range(first, head) if syntax.words[token] in (":", ";")), default=first)
    while first < head and (
        syntax.paragraphs[first] != syntax.paragraphs[head] or not syntax.words[first][0].isalnum()
    ):
        first += 1
    if first < last:
        inside = syntax.words[first : last + 1]
        for opener in _CLOSERS.keys() & inside:
            closer = _CLOSERS[opener]
            if syntax.words[last + 1 : last + 2] == [closer] and inside.count(closer) == (opener == closer):
                last += 1
    return first, last


def name_start(syntax: Syntax, first: int, head: int) -> int:
    """Where the name proper starts in a phrase such as "the Dutch painter Vincent van Gogh"."""
    while head > first and (word := syntax.lower[head - 1]) != "the":
        if word == syntax.words[head - 1] and word not in _PARTICLES:
            break
        head -= 1
    return head


def _after_description(syntax: Syntax, start: int, head: int) -> bool:
    before = start - 1
    modifies = start > 0 and syntax.tags[before] == "NN" and before < syntax.heads[before] <= head
    return modifies and lexicon.noun_agreement(syntax.lemmas[before], False).sort == "person"


def _coordinates_people(syntax: Syntax, head: int) -> bool:
    first, last = _entity(syntax, head)
    return syntax.labels[head] == "PERSON" and "conj" in syntax.deps[first + 1 : last + 1]


def _last_word(syntax: Syntax, head: int, kind: int) -> int:
    last = head
    if kind == NAME and syntax.continues_entity[head + 1] and not _coordinates_people(syntax, head):
        last = _entity(syntax, head)[1]
        if syntax.labels[head] == "PERSON":
            last = next((t - 1 for t in range(head + 1, last + 1) if syntax.lower[t] in ("a", "an", "(", ",")), last)
        while last > head and not syntax.words[last][0].isalnum():
            last -= 1
    while syntax.labels[head] != "PERSON" and last + 1 < len(syntax.words) and syntax.heads[last + 1] == head:
        if syntax.deps[last + 1] == "nummod":
            last += 1
        elif syntax.lower[last + 1] == "of" and (complement := syntax.child(last + 1, ("pobj",))) and complement > last:
            head = complement
            last = _entity(syntax, head)[1]
            last -= last > head and syntax.tags[last] == "POS"
        else:
            break
    return last


def _agreement(syntax: Syntax, head: int, first: int, kind: int) -> Agreement:
    word, tag = syntax.lower[head], syntax.tags[head]
    if kind == PRONOUN:
        return Agreement(PRONOUNS[word], PRONOUNS[word])
    if kind == NAME:
        start = first if syntax.labels[head] == "WORK_OF_ART" else name_start(syntax, first, head)
        words = tuple(word.rstrip(".") for word in syntax.lower[start : head + 1])
        before = syntax.lower[start - 1] if start > first or _after_description(syntax, start, head) else ""
        return lexicon.name_agreement(words, syntax.labels[head], tag == "NNPS", before)
    if word == "one" and syntax.lower[first] == "no":
        return lexicon.noun_agreement("nobody", False)
    if kind == COMMON or word in _QUANTIFIERS:
        compound = f"{syntax.lower[head - 1]} {syntax.lemmas[head]}"
        known = first < head and syntax.deps[head - 1] == "compound" and wordnet.sorts(compound)
        return lexicon.noun_agreement(compound if known else syntax.lemmas[head], tag == "NNS")
    if syntax.labels[head] in ("DATE", "TIME"):
        return Agreement(0, IT, "time")
    singular = word in ("one", "each", "another")
    return Agreement(IT | HUMAN, ANY) if singular else Agreement(THEY, THEY | IT)


def _names_an_office(syntax: Syntax, head: int) -> bool:
    """Whether it refers to nobody: "worked as a producer", "was made minister"."""
    return syntax.deps[head] == "oprd" or (syntax.deps[head] == "pobj" and syntax.lower[syntax.heads[head]] == "as")


def _determiner(syntax: Syntax, head: int) -> int:
    determiner = syntax.child(head, ("det", "poss"))
    if determiner is None:
        return BARE
    return POSSESSED if syntax.deps[determiner] == "poss" else _DETERMINERS.get(syntax.lower[determiner], QUANTIFIED)


def _function(syntax: Syntax, token: int) -> tuple[int, int]:
    """A phrase's role and governor."""
    heads, deps = syntax.heads, syntax.deps
    while deps[token] in ("conj", "appos") and heads[token] != token and syntax.is_noun(heads[token]):
        token = heads[token]
    role, governor = _ROLES.get(deps[token], OTHER), heads[token]
    if role == OBLIQUE:
        while syntax.tags[governor] in ("IN", "TO") and heads[governor] != governor:
            governor = heads[governor]
        return MODIFIER if syntax.is_noun(governor) else OBLIQUE, governor
    if role == PREDICATE and syntax.child(governor, ("expl",)) is not None:
        return EXISTENTIAL, governor
    return role, governor


def _surroundings(syntax: Syntax, token: int) -> tuple[int, int, bool, bool]:
    """A phrase's clause and depth, and whether it is embedded or adverbial."""
    clause, depth, embedded, adverbial = syntax.roots[syntax.sentences[token]], 0, False, False
    while (head := syntax.heads[token]) != token:
        initial = syntax.tags[head][:1]
        if initial == "V":
            if not depth:
                clause, adverbial = head, syntax.deps[token] == "prep" and token < head
            depth += 1
        elif initial == "N" and syntax.deps[token] not in ("conj", "appos"):
            embedded = True
        token = head
    return clause, depth, embedded, adverbial


def _coordination(syntax: Syntax, opening: Phrase[int], phrases: dict[int, Phrase[int]]) -> Phrase[int] | None:
    """The group that this phrase is the first member of."""
    if opening.conjunct and syntax.heads[opening.head] in phrases:
        return None
    member, conjunction = opening.head, None
    while (following := syntax.child(member, ("conj",))) is not None and syntax.is_noun(following):
        conjunction, member = syntax.child(member, ("cc",)) or conjunction, following
    last = phrases[member].last if member in phrases else member
    if conjunction is None or not opening.last < conjunction < last:
        return None
    return opening._replace(head=conjunction, last=last, kind=GROUP, likely=THEY, possible=THEY | IT, reflexive=False)
