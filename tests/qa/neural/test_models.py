from dataclasses import replace

import numpy as np
import pytest

from coref.errors import AnaphoraError
from qa.neural.encoder import load_encoder
from qa.neural.models import RANKER, SMALL_READER, converted, source_file, source_folder
from qa.neural.reader import read
from qa.neural.runtime import Transformer, start_loading

PAIR = ("Who founded Vela?", "Ana Ruiz did.")


def plain(model):
    return Transformer(converted(replace(model, adapter=None, quantised=False)))


@pytest.mark.parametrize(
    ("model", "recorded"), [(RANKER, [-7.044]), (SMALL_READER, [7.380, 7.161, -6.985, -6.997, -7.405, -7.296])]
)
def test_graphs_give_the_logits_recorded_from_transformers(model, recorded):
    ours = plain(model)
    assert ours.run(ours.pieces(*PAIR)).ravel()[: len(recorded)] == pytest.approx(recorded, abs=0.002)


def test_graphs_agree_with_transformers_where_it_is_installed():
    transformers = pytest.importorskip("transformers")
    folder, ours = source_folder(SMALL_READER), plain(SMALL_READER)
    pieces = transformers.AutoTokenizer.from_pretrained(folder)(*PAIR, return_tensors="pt")
    theirs = transformers.AutoModelForQuestionAnswering.from_pretrained(folder)(**pieces)
    assert ours.run(ours.pieces(*PAIR))[:, 0] == pytest.approx(theirs.start_logits[0].detach().numpy(), abs=0.002)


def test_int8_stays_close_to_full_precision():
    small, full = start_loading(RANKER).result(), Transformer(converted(replace(RANKER, quantised=False)))
    assert np.abs(small.run(small.pieces(*PAIR)) - full.run(full.pieces(*PAIR))) < 0.5


def test_spans_are_whole_words_of_the_text_and_never_of_its_title():
    text = "😀 <s> Vela was founded by Zoë Ødegård in 1998."
    reading = read(start_loading(SMALL_READER).result(), PAIR[0], "Ana Ruiz", text)
    assert text[reading.spans[0].start : reading.spans[0].end] == "Zoë Ødegård"
    assert all(0 <= span.start < span.end <= len(text) for span in reading.spans)


def test_the_encoder_gives_a_vector_for_each_piece_up_to_its_limit():
    vectors, offsets = load_encoder().encode("word " * 600)
    assert vectors.shape == (len(offsets), 768) == (510, 768)


def test_without_a_network_the_error_says_where_to_put_the_model(tmp_path, monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setenv("QA_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    folder = tmp_path / "sources" / RANKER.name
    with pytest.raises(AnaphoraError, match=str(folder)):
        source_file(RANKER, "config.json")
    folder.mkdir(parents=True)
    (folder / "config.json").write_text("{}")
    assert source_file(RANKER, "config.json") == folder / "config.json"
