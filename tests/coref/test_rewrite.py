import re

import pytest

from coref.links import Link, Mention
from coref.rewrite import may_hold_pronoun, rewrite
from coref.texts import parse


def linked(marked, confidence=1.0):
    """Each <pronoun> stands for the [phrase], whose head is its last word or its "and"."""
    text = re.sub(r"[\[\]<>]", "", marked)

    def mention(found):
        start = len(re.sub(r"[\[\]<>]", "", marked[: found.start()]))
        head = found[1].index(" and ") + 1 if " and " in found[1] else found[1].rfind(" ") + 1
        return Mention(found[1], start, start + len(found[1]), start + head)

    antecedent = mention(re.search(r"\[(.*?)\]", marked))
    return parse(text), [Link(mention(found), antecedent, confidence) for found in re.finditer("<(.*?)>", marked)]


@pytest.mark.parametrize(
    ("marked", "ending"),
    [
        ("[Curie] left. We saw <her> lab and thanked <her>.", "We saw Curie's lab and thanked Curie."),
        ("[Curie] left. The prize is <hers>.", "The prize is Curie's."),
        ("[The workers] left. We took <their> tools.", "We took the workers' tools."),
        ("[The children] left. <Their> toys stayed.", "The children's toys stayed."),
        ("We met [a baker]. <He> smiled.", "The baker smiled."),
        ("[Curie] left. <She>'s won a prize.", "Curie has won a prize."),
        ("[Curie] left. <She>’s happy, and <she>'ll stay.", "Curie is happy, and Curie will stay."),
        ("[Ann and Tom] left. <They>'re late.", "Ann and Tom are late."),
        ("[The firm] grew. <They> make sails and have money.", "The firm makes sails and has money."),
        ("[A student] called. <They> don't know.", "The student doesn't know."),
        ("[Curie] hurt <herself>.", "Curie hurt herself."),
        ("[Every student] brought <their> book.", "Every student brought their book."),
        ("[Trees] grow slowly. We like <them>.", "We like trees."),
    ],
)
def test_rewritten_text_is_grammatical(marked, ending):
    assert rewrite(*linked(marked))[-len(ending) :] == ending


def test_one_sentence_is_rewritten_alone():
    doc, links = linked("[Curie] left. <She> sailed. <She> landed. ")
    assert [rewrite(sentence, links) for sentence in doc.sents] == ["Curie left.", "Curie sailed.", "Curie landed."]
    assert rewrite(doc, []) == doc.text


def test_an_unlikely_link_changes_nothing():
    assert rewrite(*linked("[Curie] left. <She> sailed.", confidence=0.1)) == "Curie left. She sailed."


def test_may_hold_pronoun():
    assert all(map(may_hold_pronoun, ["It's late", "ask THEM", "(his)"]))
    assert not any(map(may_hold_pronoun, ["The item is here", "We and you", ""]))
