import json
import sys

import pytest

from qa.index import Index, docs_cache
from qa.interfaces.cli import main


@pytest.fixture
def qa(tmp_path, monkeypatch, capsys):
    """Runs a command line, and gives its exit status, output and errors, with the working folder as `~`."""
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.txt").write_text("Ana sails. She won.")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("QA_CACHE", str(tmp_path / "cache"))

    def run(line):
        monkeypatch.setattr(sys, "argv", ["qa", *line.split()])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *(text.replace(str(tmp_path), "~") for text in capsys.readouterr())

    return run


def test_index_info_and_remove(qa, tmp_path):
    (tmp_path / "docs/b.jsonl").write_text('{"k": "r1", "body": "One."}\n{"k": "r2", "body": "Two."}\n')
    (tmp_path / "docs/c.png").touch()
    summary = "Files: 2 added, 0 changed, 0 removed, 0 unchanged, 0 skipped. Of other types, not read: 1 .png.\n"
    assert qa("index docs --exclude *.log --id-field k") == (0, summary, "")
    assert qa("remove r1") == (0, "Removed 1 document.\n", "")
    assert qa("info")[1].splitlines() == [
        "Index .qa-index: 2 files, 2 documents, 3 sentences, 0.1 MB",
        "Source ~/docs: 2 files, 2 documents, 3 sentences (--exclude *.log --id-field k)",
        "Removed ~/docs/b.jsonl#r1",
    ]
    assert json.loads(qa("info --json")[1])["sources"][0]["path"] == "~/docs"
    assert json.loads(qa("index --json")[1])["unchanged"] == 2


def test_skipped_files_fail_only_a_strict_run_and_print_as_text(qa, tmp_path):
    (tmp_path / "docs/\x1b[2J.txt").touch()
    status, _, errors = qa("index docs")
    assert status == 0 and errors.startswith("Skipped ~/docs/\\x1b[2J.txt: it is empty")
    status, _, errors = qa("index --strict")
    assert status == 1 and errors.endswith("Error: 1 file could not be indexed, and --strict was given.\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("index", "There is no index at .qa-index"),
        ("info", "There is no index at .qa-index"),
        ("remove docs", "There is no index at .qa-index"),
        ("index docs nowhere", "Cannot index 'nowhere': No such file or directory."),
        ("index docs --exclude *", "Found no text to index in ~/docs."),
        ("index docs --resolver oracle", "Unknown resolver 'oracle'"),
        ("index docs --index docs/a.txt", "Cannot write the index at docs/a.txt"),
        ("index docs --index=", "The index's location is empty"),
    ],
)
def test_bad_input_gets_one_line_and_creates_nothing(qa, tmp_path, line, message):
    status, output, errors = qa(line)
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert errors.startswith(f"Error: {message}")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.txt", "docs"]


def test_a_docs_cache_is_listed_and_removed(qa):
    Index.of_docs("docs")
    assert "Source ~/docs: 1 file" in qa("info --docs docs")[1]
    assert qa("remove docs") == (0, "Removed the --docs cache of docs.\n", "")
    assert not docs_cache("docs").exists()
