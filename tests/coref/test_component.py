import pytest
import spacy
from spacy.tokens import DocBin

from coref.errors import AnaphoraError
from coref.parser import load_parser

TEXT = "Marie Curie opened her lab. It is raining."


@pytest.fixture(scope="module")
def nlp():
    pipeline = spacy.load(load_parser().path)
    pipeline.add_pipe("anaphora", config={"resolver": "lappin-leass"})
    return pipeline


def test_links_and_rewritten_text(nlp, pairs):
    doc = nlp(TEXT)
    assert pairs(doc._.links) == [("her", "Marie Curie"), ("It", None)]
    assert [span.text for span in doc.spans["anaphors"]] == ["her", "It"]
    assert doc._.rewritten == "Marie Curie opened Marie Curie's lab. It is raining."


def test_links_survive_docbin(nlp):
    doc = nlp(TEXT)
    (restored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab)
    assert restored._.links == doc._.links


def test_links_survive_other_processes(nlp):
    assert [doc._.links for doc in nlp.pipe([TEXT, ""], n_process=2, batch_size=1)] == [nlp(TEXT)._.links, []]


def test_a_pipeline_without_a_parser_is_a_clear_error():
    blank = spacy.blank("en")
    blank.add_pipe("anaphora")
    with pytest.raises(AnaphoraError, match="no parse"):
        blank(TEXT)
