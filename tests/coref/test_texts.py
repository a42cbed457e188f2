import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coref import texts
from coref.resolvers import load_resolver
from coref.rewrite import replace

PIECES = (
    *("Ana Ruiz", "Ruiz", "the company", "The company", "a dog", "Tom and Ann", "“Let It Be”", "Acme Corp.", "é😀"),
    *("She", "it", "They", "his", "herself", "'s", "is", "founded", "saw", "of", "that", "and", "The", "Big"),
    *(".", ".", ",", '"', "(", ")", "\n", "\n\n", "\r\n\r\n", "\t"),
)


@pytest.mark.parametrize("name", ["lappin-leass", "mars", "learned"])
@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    pieces=st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", " ", ""])), min_size=10, max_size=60)
)
def test_offsets_are_exact_and_ordered_in_any_text(name, pieces):
    text = "".join(word + gap for word, gap in pieces)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(texts, "STRETCH", 120)
        patch.setattr(texts, "TAIL", 40)
        stretches = list(texts.stretches(text, load_resolver(name)))
    links = [link for stretch in stretches for link in stretch.links()]
    starts = [link.anaphor.start for link in links]
    assert starts == sorted(starts)
    for link in links:
        assert 0 <= link.confidence <= 1
        assert link.antecedent != link.anaphor
        for mention in filter(None, (link.anaphor, link.antecedent)):
            assert mention.start <= mention.head < mention.end
            assert mention.text == text[mention.start : mention.end] == mention.text.strip()
    bounds = [offset for stretch in stretches for edit in stretch.replacements() for offset in edit[:2]]
    assert bounds == sorted(bounds)


@pytest.mark.parametrize("name", ["lappin-leass", "learned"])
def test_a_chain_outlasts_its_stretch(name, monkeypatch):
    monkeypatch.setattr(texts, "STRETCH", 150)
    monkeypatch.setattr(texts, "TAIL", 60)
    text = "Rain fell. Marie Curie worked in Paris. " + "She read. She wrote a letter. " * 30
    stretches = list(texts.stretches(text, load_resolver(name)))
    assert len(stretches) > 5
    rewritten = replace(text, [edit for stretch in stretches for edit in stretch.replacements()])
    assert rewritten == text.replace("She", "Marie Curie")


def test_resolve_text_gives_the_words_as_written(pairs):
    assert pairs(texts.resolve_text("Marie\nCurie left. She sailed.", load_resolver())) == [("She", "Marie\nCurie")]


def test_no_sentence_crosses_a_blank_line_and_a_wrapped_line_reads_as_one():
    doc = texts.parse("The old mill\n\nstands by the\nriver.")
    assert [sentence.text.strip() for sentence in doc.sents] == ["The old mill", "stands by the river."]
