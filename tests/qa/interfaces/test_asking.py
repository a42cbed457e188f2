import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from qa import Index
from qa.interfaces.cli import build_app


def qa(*words, typed=None):
    return CliRunner().invoke(build_app(words), words, input=typed, catch_exceptions=False)


@pytest.fixture(autouse=True)
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("Ana Ruiz grew up in Lima. She founded Vela in 1998.\n")
    Index().add("notes.txt")


def test_an_answer_shows_its_sentence_link_and_place():
    first, *rest = qa("ask", "When did Ana Ruiz found Vela?", "--top", "1").stdout.splitlines()
    assert first.startswith("1998  (")
    assert rest == ["  She founded Vela in 1998.", '  "She" = "Ana Ruiz"', "  notes.txt, line 1 (notes)"]


def test_no_answer_shows_the_closest_passage():
    lines = qa("ask", "When did Ana Ruiz found Vela?", "--threshold", "1").stdout.splitlines()
    assert (lines[0], lines[-1]) == ("No answer found.", "  She founded Vela in 1998.")


def test_explain_shows_graphs_scores_and_times():
    shown = qa("ask", "When did Ana Ruiz found Vela?", "--explain").stdout
    assert all(part in shown for part in ("found(e", "[merged, matches x", "ranker", "Time: retrieve"))


def test_a_bad_line_gets_an_error_row_and_the_rest_go_on(tmp_path):
    lines = [
        '{"id": 7, "question": "Who founded Vela?"}',
        "",
        '{"id": "b"}',
        "{broken",
        "x" * 1001,
        "Who grew up in Lima?",
    ]
    (tmp_path / "questions.txt").write_text("\r\n".join(lines), encoding="utf-16")
    rows = [json.loads(line) for line in qa("ask", "--questions", "questions.txt", "--json").stdout.splitlines()]
    assert [(row["id"], "error" in row) for row in rows] == [
        (7, False),
        ("b", True),
        ("4", True),
        ("5", True),
        ("6", False),
    ]
    assert rows[0]["answers"][0]["text"] == rows[-1]["answers"][0]["text"] == "Ana Ruiz"


def test_the_prompt_answers_each_line():
    assert qa("ask", typed="Who founded Vela?\n\nWhere did Ana Ruiz grow up?\n").stdout.count("notes.txt") >= 2


def test_control_codes_in_a_document_print_as_text(tmp_path):
    (tmp_path / "notes.txt").write_text("Vela was founded in 1998 \x1b[2J [bold]by a friend.")
    Index().update()
    shown = qa("ask", "When was Vela founded?").stdout
    assert "\x1b" not in shown
    assert "[bold]" in shown


@pytest.mark.parametrize(
    "words",
    [["", "--docs", "notes.txt"], ["x" * 1001], ["Who?", "--index", "gone"], ["Who?", "--docs", "gone"]]
    + [["Who?", option, "wrong", "--docs", "notes.txt"] for option in ("--preset", "--strategy")]
    + [["--questions", "gone"]],
)
def test_bad_input_is_one_line_and_creates_nothing(tmp_path, monkeypatch, words):
    monkeypatch.setenv("QA_CACHE", str(tmp_path / "cache"))
    before = set(tmp_path.iterdir())
    done = subprocess.run([sys.executable, "-m", "qa", "ask", *words], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert set(tmp_path.iterdir()) == before


def test_the_demo_answers_its_questions():
    shown = qa("demo").stdout
    assert shown.count("Q: ") == 5
    assert "No answer" not in shown


def test_a_table_of_questions_is_read_by_its_columns(tmp_path):
    (tmp_path / "questions.csv").write_text("ID;Question;Answer\nq1;Who founded Vela?;Ana Ruiz\n")
    row = json.loads(qa("ask", "--questions", "questions.csv", "--json").stdout)
    assert (row["id"], row["question"]) == ("q1", "Who founded Vela?")
