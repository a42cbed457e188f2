import pytest
from lxml import html

from eval.changes import changes
from eval.comparison import Comparison
from eval.judging import Question
from eval.report import report
from eval.responses import Response
from eval.runs import Outcome, Run
from qa.answering.results import CitedLink, Phrase

MARKUP = "<script>alert(1)</script>"
QUESTIONS = [Question("1", f"Where was Ana born? {MARKUP}", ("Cádiz",)), Question("2", "And Bo?", ("Oslo",))]


def sentence(text, antecedent=None):
    anaphor = Phrase(text.split()[0], 50, 50 + text.index(" "))
    links = (CitedLink(anaphor, Phrase(antecedent, 0, 3), 0.9, "pronoun"),) if antecedent else ()
    return Response(MARKUP, text, text, text, 50, links)


def run(name, *rankings):
    kinds = "exact", "sentence", "submitted"
    pairs = zip(QUESTIONS, rankings, strict=True)
    outcomes = [Outcome.of(question, dict.fromkeys(kinds, ranking), answered=True) for question, ranking in pairs]
    return Run(name, QUESTIONS, outcomes, {"settings": {"strategy": "selective"}, "data": {}, "versions": {}})


CADIZ, LIMA, OSLO = "She was born in Cádiz.", "He was born in Lima.", "He is from Oslo."
BEFORE = run("before", [sentence(LIMA), sentence(CADIZ)], [sentence(OSLO), sentence(LIMA)])
AFTER = run(
    MARKUP,
    [sentence(CADIZ, f"Ana {MARKUP}"), sentence(LIMA, "Luis")],
    [sentence(LIMA, "Bo"), sentence(OSLO), sentence(CADIZ, "Ana")],
)


def test_a_change_is_put_down_to_the_link_of_the_sentence_that_rose():
    found = [
        (change.difference, [(cause.right, link.antecedent.text) for cause in change.causes() for link in cause.links])
        for change in changes(BEFORE, AFTER, "sentence_mrr")
    ]
    assert found == [(0.5, [(True, f"Ana {MARKUP}")]), (-0.5, [(False, "Bo")])]


@pytest.mark.parametrize("measure", ["sentence_mrr", "f1"])
def test_the_page_stands_alone_and_keeps_text_as_text(measure):
    page = html.fromstring(report(Comparison.of([BEFORE, AFTER], "before", measure)))
    assert not page.xpath("//script | //*[@src] | //*[@href]")
    assert len(page.xpath("//svg/circle")) == 1
    won = page.xpath("//details/details")[0]
    assert won.find("summary").text_content().endswith(QUESTIONS[0].text)
    assert f"She [Ana {MARKUP}] was born in Cádiz." in won.find_class("cause")[0].text_content()
