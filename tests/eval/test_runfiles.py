import json
from itertools import permutations
from types import SimpleNamespace

import ir_measures
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coref.errors import AnaphoraError
from eval.judging import Question, size
from eval.responses import Response, snippet
from eval.runfiles import ANSWER_KINDS, read_run, run_files
from eval.runs import Outcome, Run

QUESTIONS = [Question("q 1", "Who?", ("Ana",), docs=("my 100% notes",)), Question("2", "When?", ("1998",))]
NOTES = "my%20100%25%20notes"


@pytest.fixture
def judged(tmp_path):
    def judge(*lines):
        (tmp_path / "run").write_text("\n".join(lines), "utf-8")
        return read_run(tmp_path / "run", QUESTIONS)

    return judge


def test_a_trec_run_is_ordered_by_rank_and_a_missing_question_scores_zero(judged):
    run = judged(f"q%201 Q0 {NOTES} 3 0.9 tag Ana", "q%201 Q0 other 2 0 tag It was Ana", "q%201 Q0 d 1 0 tag Bo")
    means = {name: run.mean(name) for name in ("mrr", "mrr_50", "strict_mrr_50", "top1")}
    assert means == pytest.approx({"mrr": 1 / 6, "mrr_50": 1 / 4, "strict_mrr_50": 1 / 6, "top1": 0})
    assert run.summary()["unanswered"] == 1


def test_a_tie_never_favours_the_right_answer(judged):
    for lines in permutations([f"q%201 Q0 {NOTES} 1 1 t Ana", "q%201 Q0 d 1 1 t Ana too", "q%201 Q0 d 1 1 t Bo"]):
        scores = judged(*lines).outcomes[0].scores
        assert (scores["mrr"], scores["mrr_50"], scores["strict_mrr_50"], scores["f1"]) == (1 / 3, 1 / 2, 1 / 3, 0)


def test_the_layout_of_2002_and_the_byte_limits(judged):
    run = judged("q%201 tag NIL", f"2 tag d 1998 {'x' * 46}", "2 tag d 1998")
    assert (run.values("mrr_50"), run.values("mrr_250")) == ([0, 0.5], [0, 1])


def test_the_lines_of_qa_ask(judged):
    sentences = [{"doc": "other", "text": "Ana did."}, {"doc": "my 100% notes", "text": "Ana did."}]
    row = {"id": "q 1", "answered": False, "seconds": 0.1, "answers": [{"text": "ana"}], "sentences": sentences}
    summary = judged(json.dumps(row)).summary()
    names = "mrr", "sentence_mrr", "lenient_sentence_mrr", "unanswered", "median_ms"
    assert [summary[name] for name in names] == [0.5, 0.25, 0.5, 2, 100]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["2 Q0 d 1 1 t 1998", "2 Q0 d first 1 t x"], "line 2: the rank must be a number"),
        (["2 Q0 d 1 nan t x"], "line 1: the score must be a number"),
        (["2 Q0 d 1"], "line 1: expected"),
        (["2 Q0 d 1 1 t"], "line 1 has no answer"),
        (["7 Q0 d 1 1 t x"], "none of the questions' ids"),
        (['{"id": 2, "answers": []}', '{"id": 2}'], "line 2 is not a row"),
        (['{"id": 2, "answers": []}'] * 2, "line 2: the question 2 was answered before"),
        ([], "holds no responses"),
    ],
)
def test_a_bad_run(judged, lines, message):
    with pytest.raises(AnaphoraError, match=message):
        judged(*lines)


responses = st.lists(
    st.tuples(st.sampled_from(["my 100% notes", "d"]), st.sampled_from(["Ana", "1998", "Bo\nLi"])), max_size=5
)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.tuples(responses, responses))
def test_written_files_score_the_same_here_and_in_ir_measures(tmp_path_factory, rankings):
    outcomes = []
    for question, ranking in zip(QUESTIONS, rankings, strict=True):
        listed = [Response(doc, text, sentence_start=start) for start, (doc, text) in enumerate(ranking)]
        outcomes.append(Outcome.of(question, dict.fromkeys([*ANSWER_KINDS, "sentence"], listed), answered=True))
    run, folder = Run("", QUESTIONS, outcomes, {}), tmp_path_factory.mktemp("run")
    for name, text in run_files(run).items():
        (folder / name).write_text(text, "utf-8")
    qrels = ir_measures.read_trec_qrels(str(folder / "sentences.qrels"))
    sentences = ir_measures.read_trec_run(str(folder / "sentences.run"))
    assert (ir_measures.RR @ 5).calc_aggregate(qrels, sentences) == pytest.approx(run.mean("sentence_mrr"))
    assert read_run(folder / "50-byte.run", QUESTIONS).values("strict_mrr_50") == run.values("strict_mrr_50")


def answer(before, text, after, start=None):
    start = 100 + len(before) if start is None else start
    return SimpleNamespace(
        text=text, start=start, end=start + len(text), sentence=before + text + after, sentence_start=100
    )


def test_a_snippet_grows_by_whole_words_on_both_sides():
    assert snippet(answer("The firm was founded\nby (", "Ana", ") in the year 1998."), 24) == "founded by (Ana) in the"


def test_an_antecedent_leads_the_snippet_of_its_sentence():
    antecedent = SimpleNamespace(text="Ana", start=0, end=3, sentence="She founded Vela.", sentence_start=100)
    assert snippet(antecedent, 16) == "Ana She founded"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("aé €\n"), st.text("aé€", min_size=1), st.text("aé €\n"), st.integers(3, 50))
def test_a_snippet_keeps_to_its_bytes_and_holds_an_answer_that_fits(before, text, after, limit):
    cut = snippet(answer(before, text, after), limit)
    assert size(cut) <= limit
    assert cut in " ".join((before + text + after).split())
    assert text in cut or size(text) > limit
