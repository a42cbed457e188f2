import pytest

from coref.errors import AnaphoraError
from eval import patterns
from eval.judging import Question, answer_rank, reciprocal_rank
from eval.patterns import Pattern

RUIZ = Question("1", "Who founded Vela?", ("Ana Ruiz", "Dr. Ruiz"), docs=("notes/vela.md",))
YEAR = Question("2", "When?", patterns=(Pattern(r"19\s*98"), Pattern("last year")))


@pytest.mark.parametrize(
    ("question", "answer", "right"),
    [
        (RUIZ, "the ANA  ruiz.", True),
        (RUIZ, "dr ruiz", True),
        (RUIZ, "Ana", False),
        (RUIZ, "Ana Ruiz of Vela", False),
        (YEAR, "in LAST YEAR's spring", True),
        (YEAR, "1998" + "é" * 23, True),
        (YEAR, "1998" + "é" * 24, False),
    ],
)
def test_an_exact_answer(question, answer, right):
    assert question.is_right(answer) is right


@pytest.mark.parametrize(
    ("doc", "supports"),
    [
        ("notes/vela.md", True),
        ("/home/ana/notes/vela.md", True),
        ("/home/footnotes/vela.md", False),
        ("a/notes/vela.md", False),
    ],
)
def test_a_file_is_named_by_the_end_of_its_path(doc, supports):
    assert RUIZ.is_answered_by(doc, "It was ana ruiz's idea.") is supports


def test_any_document_supports_a_question_that_names_none():
    assert YEAR.is_answered_by("any", "It opened in 1998.")


def test_only_the_first_five_count():
    assert reciprocal_rank([False] * 4 + [True, True]) == 0.2
    assert reciprocal_rank([False] * 5 + [True]) == 0
    assert reciprocal_rank([]) == 0


def test_a_repeated_answer_takes_no_place():
    assert answer_rank(RUIZ, ["Vela", "the Vela", "vela.", "Ana Ruiz"]) == 0.5


@pytest.mark.parametrize(("answer", "f1"), [("Ana Ruiz", 1), ("Ana", 2 / 3), ("Ana Ana Vela", 0.4), ("the", 0)])
def test_token_f1(answer, f1):
    assert RUIZ.f1(answer) == pytest.approx(f1)


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("(Ruiz", "is not a regular expression"),
        ("Ruiz|", "matches an empty answer"),
        ("((a{1000}){1000}){1000}", "has repeats"),
        ("(" * 40 + "a" + ")+" * 40, "has repeats"),
        ("(" * 900 + "a" + ")" * 900, "nests too deeply"),
        ("a" * 3000, "is longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_pattern_is_refused_with_its_place(source, problem):
    with pytest.raises(AnaphoraError, match=f"^p.txt, line 7: .*{problem}"):
        Pattern(source, "p.txt, line 7")


def test_a_pattern_that_backtracks_without_end_is_stopped(monkeypatch):
    monkeypatch.setattr(patterns, "MAX_SECONDS", 0.05)
    with pytest.raises(AnaphoraError, match=r"^p\.txt, line 7: .*takes over"):
        Pattern("(a|aa)+$", "p.txt, line 7").is_in("a" * 80 + "!")
