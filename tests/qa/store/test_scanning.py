"""Which files are taken from a folder."""

import os
from pathlib import Path

import pytest

from qa.index import Index
from qa.store import sync


@pytest.fixture
def index(tmp_path):
    return Index(tmp_path / "index")


@pytest.fixture
def names(docs):
    return lambda index, root=docs: sorted({str(Path(p.origin.path).relative_to(root)) for _, p in index.passages()})


def test_hidden_files_links_pipes_and_indexes_are_passed_over(docs, write, names, tmp_path):
    write({"a.txt": "A.", ".secret.txt": "B.", ".git/c.txt": "C.", "~$a.docx": "Lock."})
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/d.txt").write_text("D.")
    (docs / "folder").symlink_to(tmp_path / "outside")
    (docs / "d.txt").symlink_to(tmp_path / "outside/d.txt")
    os.mkfifo(docs / "pipe.txt")
    Index(docs / "other").add(docs)
    index = Index(docs)
    index.add(docs)
    assert index.update().skipped == {}
    assert names(index) == ["a.txt"]


@pytest.mark.parametrize(
    ("glob", "left"),
    [
        ("*.md", ["archive/a.txt", "x/archive/c.txt"]),
        ("archive", ["b.MD"]),
        ("archive/", ["b.MD"]),
        ("/archive", ["b.MD", "x/archive/c.txt"]),
        ("a*.txt", ["b.MD", "x/archive/c.txt"]),
        ("**/archive/*", ["b.MD"]),
        ("docs/x", ["archive/a.txt", "b.MD"]),
        ("do*", ["archive/a.txt", "b.MD", "x/archive/c.txt"]),
    ],
)
def test_exclusions(index, write, names, monkeypatch, tmp_path, glob, left):
    write({"archive/a.txt": "A.", "b.MD": "B.", "x/archive/c.txt": "C."})
    monkeypatch.chdir(tmp_path)
    index.add("docs", exclude=[glob])
    assert names(index) == left


def test_sources_within_sources_are_indexed_once(index, docs, write, find):
    write({"sub/a.txt": "Gull a.", "b.txt": "Gull b."})
    index.add(docs / "sub")
    assert index.add(docs).added == 1
    assert index.add(docs / "sub/a.txt").unchanged == 1
    assert find(index, "gull", "sub/*") == ["Gull a."]
    (docs / "sub/a.txt").unlink()
    assert index.update().removed == 1
    assert [source.path for source in index.info().sources] == [str(docs), str(docs / "sub")]


def test_deleting_the_last_file_empties_the_index(index, docs, write):
    write({"a.txt": "A."})
    index.add(docs)
    (docs / "a.txt").unlink()
    assert index.update().removed == 1


def test_a_folder_that_cannot_be_opened_keeps_its_documents(index, docs, write, names, monkeypatch):
    write({"locked/a.txt": "A.", "b.txt": "B."})
    index.add(docs)
    scandir = os.scandir

    def refuse(path):
        if path == str(docs / "locked"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    assert index.update().skipped == {str(docs / "locked"): "the folder cannot be opened (Permission denied)"}
    assert names(index) == ["b.txt", "locked/a.txt"]


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(index, docs, write, find, monkeypatch):
    monkeypatch.setattr(sync, "SETTLED_SECONDS", 0)
    write({"a.txt": "Fee 10."})
    before = (docs / "a.txt").stat()
    index.add(docs)
    write({"a.txt": "Fee 20."})
    os.utime(docs / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    index.update()
    assert find(index, "fee") == ["Fee 20."]


def test_unchanged_files_are_not_opened(index, docs, write, monkeypatch):
    monkeypatch.setattr(sync, "SETTLED_SECONDS", 0)
    write({"a.txt": "A.", "bad.pdf": "B."})
    index.add(docs)
    monkeypatch.delattr(sync, "_digest")
    assert index.update().unchanged == 1


def test_a_name_that_is_not_unicode(index, docs, write, names):
    write({os.fsdecode(b"caf\xe9/caf\xe9.txt"): "Coffee.", os.fsdecode(b"\xe9.pdf"): "Not one."})
    assert len(index.add(docs).skipped) == 1
    assert names(index) == ["caf\\udce9/caf\\udce9.txt"]
    assert index.update().unchanged == 1


def test_an_index_follows_the_folder_that_it_was_moved_with(docs, write, names, tmp_path):
    write({"notes/a.txt": "A.", "notes/b.txt": "B."})
    Index(docs / ".qa-index").add(docs / "notes")
    Index(docs / ".qa-index").remove("b.txt")
    moved = docs.rename(tmp_path / "moved")
    Index(moved / ".qa-index").add(moved / "notes")
    assert names(Index(moved / ".qa-index"), moved) == ["notes/a.txt"]


def test_an_index_that_is_moved_alone_keeps_its_sources(docs, write, names, tmp_path):
    write({"a.txt": "A."})
    Index(docs / ".qa-index").add(docs)
    index = Index((docs / ".qa-index").rename(tmp_path / "elsewhere"))
    assert index.update().unchanged == 1
    assert names(index) == ["a.txt"]
