import gzip
import random

import pytest

from qa.files import opening
from qa.files.faults import UnreadableFile
from qa.files.formats import FORMATS, format_of, read
from qa.files.opening import read_lines, read_text

TEXT = "São Tomé charges €5 – “in cash”.\r\nIt is an island.\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_text_comes_back_unchanged_less_its_bom(save, encoding, pack):
    path = save("a.txt.gz", pack(TEXT.encode(encoding)))
    assert read_text(path) == TEXT
    assert list(read_lines(path)) == TEXT.splitlines(keepends=True)


@pytest.mark.parametrize("text", ["ΔF508 (Delta-F508) is a deletion", "café", "\x1b[32mok\x1b[0m", "Padded.\0", "😀"])
def test_odd_utf8_is_not_taken_for_anything_else(save, text):
    assert read_text(save("a.txt", text)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("before", [131_071, 400_000])
def test_the_first_accent_may_come_late(save, encoding, before):
    text = "a" * before + "é and São Tomé"
    assert read_text(save("a.txt", text.encode(encoding))) == text


def test_formats_are_known_by_name():
    assert format_of("REPORT.PDF").name == "PDF"
    assert format_of("a.b/notes.v2.MD.GZ").name == "Markdown"
    assert format_of("disk.1/AP880212.gz").name == format_of("FT911_1").name == "TREC SGML"
    assert [format_of(name) for name in ("photo.jpg", "Makefile", "pack.tar.gz")] == [None] * 3


@pytest.mark.parametrize("suffix", [format.suffixes[0] for format in FORMATS])
@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty|no <DOC>"),
        (random.Random(0).randbytes(3000), "binary|damaged"),
        (gzip.compress(b"Some words. " * 999)[:-20], "cut short"),
    ],
    ids=["empty", "binary", "truncated"],
)
def test_an_unreadable_file_gives_its_reason(save, suffix, content, reason):
    with pytest.raises(UnreadableFile, match=reason):
        list(read(save(f"a{suffix}", content)))


def test_a_missing_file_or_unknown_type_gives_its_reason(tmp_path):
    with pytest.raises(UnreadableFile, match=r"a\.txt: no such file"):
        list(read(tmp_path / "a.txt"))
    with pytest.raises(UnreadableFile, match="it is a folder"):
        list(read(tmp_path))
    (tmp_path / "a.jpg").touch()
    with pytest.raises(UnreadableFile, match=r"not one of \.txt"):
        list(read(tmp_path / "a.jpg"))


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.txt", b"word " * 500_000, "it is larger than the limit of 2 MB"),
        ("a.txt.gz", gzip.compress(b"word " * 500_000), "unpacked, it is larger"),
        ("a.jsonl", b"word " * 500_000, "one of its lines is larger"),
        ("a.jsonl.gz", gzip.compress(b"\n" * 10_000_000) * 20, "unpacked, it is larger"),
    ],
    ids=["text", "gzip", "line", "ratio"],
)
def test_input_past_a_limit_is_refused(save, monkeypatch, name, content, reason):
    monkeypatch.setattr(opening, "MAX_TEXT", 2_000_000)
    with pytest.raises(UnreadableFile, match=reason):
        list(read(save(name, content)))


@pytest.mark.parametrize(("name", "opener"), [("a.html", "<div>"), ("a.md", ">"), ("a.json", "[")])
def test_deep_nesting_is_refused(save, name, opener):
    with pytest.raises(UnreadableFile, match="nested"):
        list(read(save(name, opener * 100_000 + " x")))
