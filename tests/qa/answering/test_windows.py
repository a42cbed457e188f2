import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coref.lexicon import word_set
from qa import AnaphoraError, Index
from qa.answering import windows
from qa.answering.analysis import Analyst
from qa.answering.excerpts import sentences_of
from qa.answering.settings import Settings
from qa.answering.windows import CHAIN, Windows
from qa.files.documents import Origin
from qa.files.passages import cut
from qa.files.plain import document
from qa.semantics.strategies import STRATEGIES


class OneDocument:
    """As much of a snapshot as windows need."""

    def __init__(self, passages):
        self.all = list(passages)
        self.sentences = [sentence for passage in self.all for sentence in sentences_of("key", passage)]

    def passages(self, key, first, last):
        return self.all[max(first, 0) : last + 1]


def stored(text):
    return OneDocument(cut(document(Origin("a", "a.txt"), text)))


def last_window(snapshot, resolver="lappin-leass", size=2):
    return Windows(snapshot).resolved(snapshot.sentences[-1:], resolver, size)[0]


def target_links(window):
    return [(link.anaphor.text, link.antecedent.text) for link in window.links_in(window.target)]


@pytest.fixture
def parsed_texts(monkeypatch):
    texts, parse = [], windows.parse_sentences
    monkeypatch.setattr(windows, "parse_sentences", lambda batch: texts.extend(batch) or parse(batch))
    return texts


@pytest.mark.parametrize(("size", "length"), [(0, 1), (1, 2), (2, 3), (9, 4)])
def test_the_window_reaches_back_across_paragraphs(size, length):
    window = last_window(stored("Rain fell. Wind blew.\n\nAna Ruiz arrived.\n\nShe founded Vela."), size=size)
    assert len(window.sentences) == length
    assert target_links(window) == ([("She", "Ana Ruiz")] if size else [])


def test_a_chain_of_pronouns_is_followed_to_its_start_without_parsing_its_middle():
    assert target_links(last_window(stored(f"Ana Ruiz arrived. {'She sang. ' * 4}She left."))) == [("She", "Ana Ruiz")]
    long = last_window(stored(f"Ana Ruiz arrived. {'She sang. ' * 30}She left."))
    assert (target_links(long), len(long.sentences)) == ([("She", "Ana Ruiz")], 2 + CHAIN + 3)
    assert len(last_window(stored(f"{'It rained. ' * 9}She left.")).sentences) == 3


def test_nothing_before_a_sentence_without_anaphors_is_parsed(parsed_texts):
    last_window(stored("Ana Ruiz arrived. Luis founded Vela."))
    assert parsed_texts == ["Luis founded Vela."]


def test_all_strategies_share_one_parse_and_one_resolution(parsed_texts):
    snapshot = stored("Ana Ruiz arrived. She founded Vela. It grew. Rain fell.")
    analyst = Analyst(snapshot, "Who founded Vela?", {})
    analyst.analyse(snapshot.sentences[1:3], Settings.of("paper", strategy="baseline"))
    assert parsed_texts == ["She founded Vela.", "It grew."]
    each = {name: Settings.of("paper", strategy=name) for name in STRATEGIES}
    analyses = {name: analyst.analyse(snapshot.sentences[1:3], one)[0] for name, one in each.items()}
    assert parsed_texts == ["She founded Vela.", "It grew.", "Ana Ruiz arrived."]
    assert len({analysis.window for analysis in analyses.values()}) == 2
    assert analyst.submitted(analyses["context"], each["context"]) == snapshot.all[0].text


def test_links_made_when_indexing_are_placed_in_the_window(tmp_path):
    path = tmp_path / "a.md"
    path.write_text("Rain fell.\n\nWind blew.\n\nThen **Ana Ruiz** arrived.\n\n*Later* she founded Vela.")
    index = Index(tmp_path / "index")
    index.add(path)
    with pytest.raises(AnaphoraError, match="--resolve"):
        last_window(OneDocument(one.passage for one in index.passages()), "indexed")
    index.add(path, resolver="lappin-leass")
    window = last_window(OneDocument(one.passage for one in index.passages()), "indexed")
    (link,) = window.links_in(window.target)
    assert window.excerpt.text[link.anaphor.start : link.anaphor.end] == "she"
    assert window.excerpt.text[link.antecedent.start : link.antecedent.end] == link.antecedent.text == "Ana Ruiz"


PIECES = sorted(word_set("She it they the company is was by not and of Ana bought who 1998 , . ? ( \" 's é 😀"))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", "", "  ", "\n", "\n\n", "\t", "\xa0"]))))
def test_any_text_keeps_its_offsets_under_every_strategy(pieces):
    text = "".join(word + space for word, space in pieces)
    snapshot = stored(text)
    analyst = Analyst(snapshot, f"Who {text[:60]}", {})
    for name in STRATEGIES:
        for analysis in analyst.analyse(snapshot.sentences, Settings.of("paper", strategy=name)):
            excerpt, window = analysis.excerpt, analysis.window
            assert window.doc.text == excerpt.text
            assert [span.text for span in window.sentences] == [one.prose.text for one in excerpt.sentences]
            assert all(-1e-9 <= value <= 1 + 1e-9 for value in analysis.match.features.values())
            assert all(len(column) == len(analysis.fillers) for column in analysis.filler_features.values())
