import pytest

from coref.errors import AnaphoraError
from eval.journal import open_journal


@pytest.fixture(autouse=True)
def interrupted(tmp_path, monkeypatch):
    monkeypatch.setenv("QA_CACHE", str(tmp_path))
    with pytest.raises(KeyboardInterrupt), open_journal() as journal:
        journal.once("first", str, lambda: "a secret")
        raise KeyboardInterrupt


def test_only_the_same_work_is_resumed():
    with open_journal() as journal:
        assert [journal.once(inputs, str, lambda: "anew") for inputs in ("first", "second")] == ["a secret", "anew"]
    assert journal.resumed == 1


def test_a_fresh_run_resumes_nothing():
    with open_journal(fresh=True) as journal:
        assert journal.once("first", str, lambda: "anew") == "anew"


def test_a_finished_run_leaves_no_text_behind(tmp_path):
    with open_journal() as journal:
        journal.once("first", str, str)
    assert not any(b"secret" in path.read_bytes() for path in (tmp_path / "runs").iterdir())


def test_a_damaged_journal_is_a_clear_error(tmp_path):
    (tmp_path / "runs/journal.sqlite").write_text("not a database" * 100)
    with pytest.raises(AnaphoraError, match="Delete that folder"), open_journal():
        pass
