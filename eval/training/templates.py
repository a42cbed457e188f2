"""Pairs of questions made by rule from plain sentences: one that the sentence answers, and one that it nearly does.

The train sets have only questions with answers. Without such pairs an adapted reader takes any date for the one asked.
"""

from __future__ import annotations

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from coref import wordnet
from coref.parser import load_parser
from eval.training.near_misses import LIGHT_VERBS, are_akin, is_mentioned
from qa.files.documents import Document
from qa.files.passages import cut
from qa.semantics.contrasts import alike, rivals

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

LONGEST = 170
EACH_WORD = 40
"""How many pairs one verb or noun may make, so that the common ones do not make them all."""
SIZES = ("long", "wide", "tall", "deep", "thick")

# A cheap test, before parsing, for a short subject and then a verb in the past.
_EVENT = re.compile(
    r"(?:In [\w ,]{4,20}, )?(?:S?[Hh]e|The \w+|[A-Z]\w+(?: [A-Z]\w+)?) "
    r"(?:was )?\w+(?:ed|ft|ght|n|me|ilt|old|ost|it|ll) "
)
_YEAR = re.compile(r"\b[Ii]n (?:[A-Z]\w+ )?[12]\d{3}\b")
_AMOUNT = re.compile(rf"\b(?:a|an|had|reported) \w+ of \W?\d|\d [a-z]+(?: \([^)]*\))? (?:{'|'.join(SIZES)})\b")


class Fact(NamedTuple):
    word: str
    """As the question has it."""
    lemma: str
    slot: str
    """Words of one slot can take each other's place."""
    question: str
    """With `{}` for the word."""
    title: str
    text: str
    answer: tuple[int, int]


def pairs(documents: Iterable[Document], chance: random.Random) -> Iterator[tuple[Fact, str, str]]:
    """Each fact, the question that it answers, and the one that it does not."""
    by_word: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    for doc, (title, before, after) in load_parser().pipe(_sentences(documents), as_tuples=True, batch_size=256):
        for word, lemma, slot, question, answer in _facts(doc[:], title, before):
            text, shift = f"{before}{doc.text}{after}", len(before)
            fact = Fact(word, lemma, slot, question, title, text, (shift + answer.start_char, shift + answer.end_char))
            by_word[slot, word].append(fact)
    facts = [fact for same in by_word.values() for fact in chance.sample(same, min(len(same), EACH_WORD))]
    by_slot: dict[str, list[Fact]] = defaultdict(list)
    for fact in facts:
        by_slot[fact.slot].append(fact)
    for fact in facts:
        peers, kin, opposed = by_slot[fact.slot], alike(fact.lemma), rivals(fact.lemma)
        pos: wordnet.Pos = "n" if fact.slot in ("size", "amount") else "v"
        others = [one for one in peers if one.lemma in opposed] if chance.random() < 0.6 else []
        others = others or [one for one in chance.choices(peers, k=8) if not are_akin(fact.lemma, one.lemma, pos)]
        if others := [
            one
            for one in chance.sample(others, min(len(others), 8))
            if one.lemma not in kin and not is_mentioned(one.word, fact.text)
        ]:
            asked = (
                chance.choice([one for one in peers if one.lemma in kin] or [fact]) if chance.random() < 0.4 else fact
            )
            yield fact, fact.question.format(asked.word), fact.question.format(chance.choice(others).word)


def _sentences(documents: Iterable[Document]) -> Iterator[tuple[str, tuple[str, str, str]]]:
    for document in documents:
        for passage in cut(document):
            texts = ["", *(passage.prose(*bounds).text for bounds in passage.bounds), ""]
            for before, text, after in zip(texts, texts[1:], texts[2:], strict=False):
                is_plain = len(text) <= LONGEST and "{" not in text and "}" not in text
                if is_plain and ((_YEAR.search(text) and _EVENT.match(text)) or _AMOUNT.search(text)):
                    sides = f"{before} ".lstrip() * (len(before) < 250), f" {after}".rstrip() * (len(after) < 100)
                    yield text, (document.origin.title, *sides)


def _facts(sentence: Span, title: str, before: str) -> Iterator[tuple[str, str, str, str, Span]]:
    verb = sentence.root
    children = {child.dep_: child for child in reversed(list(verb.children))}
    subject = children.get("nsubj") or children.get("nsubjpass")
    if not subject or "neg" in children or not (who := _name(subject, title, before)):
        return
    for amount in (entity for entity in sentence.ents if entity.label_ in ("QUANTITY", "MONEY", "CARDINAL")):
        noun = amount.root.head.head
        if size := re.match(rf"(?: \([^)]*\))? ({'|'.join(SIZES)})\b", sentence.text[amount.end_char :]):
            if verb.lemma_ == "be":
                yield size[1], size[1], "size", f"How {{}} is {who}?", amount
        elif amount.root.head.lower_ == "of" and noun.dep_ == "dobj" and noun.head == verb and noun.pos_ == "NOUN":
            yield (
                noun.lower_,
                noun.lemma_,
                "amount",
                f"What was the {{}} of {who}?",
                sentence[amount.root.left_edge.i : amount.end],
            )
    dates = [
        one
        for one in sentence.ents
        if one.label_ == "DATE" and one.root.head.head == verb and one.root.head.lower_ == "in"
    ]
    if (
        not dates
        or verb.lemma_ in LIGHT_VERBS
        or not wordnet.entry(verb.lemma_, "v").senses
        or {"prt", "xcomp", "ccomp", "attr", "acomp", "oprd"} & children.keys()
    ):
        return
    if subject.dep_ == "nsubjpass":
        yield verb.lower_, verb.lemma_, "when was", f"When was {who} {{}}?", dates[0]
        return
    following = next((child for child in verb.rights if child != dates[0].root.head), None)
    link = following.dep_ if following and following.dep_ in ("dobj", "prep") else ""
    rest = f" {_phrase(following).text}" if following and link else ""
    if len(rest) < 50 and not re.search(r'\d|"|\b(to|its|his|her|their|and|as|of|the)$', rest):
        kind = following.lower_ if following and link == "prep" else link
        yield verb.lemma_, verb.lemma_, f"when did {kind}", f"When did {who} {{}}{rest}?", dates[0]
        if link and subject.ent_type_ in ("PERSON", "ORG"):
            yield verb.lower_, verb.lemma_, f"who {kind}", f"Who {{}}{rest}?", _phrase(subject)


def _name(subject: Token, title: str, before: str) -> str:
    """What a question would call the subject. "She" is taken for the article's subject if that was just named."""
    if subject.pos_ != "PRON":
        return re.sub("^The ", "the ", _phrase(subject).text)
    is_titled = subject.lower_ in ("he", "she") and re.fullmatch(r"[A-Z]\w+ [A-Z]\w+", title)
    return title if is_titled and title.split()[-1] in before else ""


def _phrase(head: Token) -> Span:
    """A phrase up to its first punctuation, clause or date."""
    ends = (
        one.i
        for one in head.subtree
        if one.i > head.i and (one.text in ",(" or one.pos_ == "VERB" or one.lower_ in ("in", "which", "who"))
    )
    return head.doc[head.left_edge.i : next(ends, head.right_edge.i + 1)]
