import io
import zipfile

import docx
import pytest

from qa.files import word
from qa.files.faults import UnreadableFile
from qa.files.formats import read

PAGE = """<!doctype html><title>Vela &amp; Co</title><style>p {color: red}</style>
<body class="has-sidebar"><nav>Home</nav><div class="top-menu"><a href="/a">About</a> | <a href="/b">Shop</a></div>
<header><h1>History<a href="#history">¶</a></h1></header>
<p>Ana <b>Ru</b>iz founded <a href="/vela"><acronym>Vela</acronym></a>
   in 1998.<sup><a href="#note">[1]</a></sup><script>track()</script> She ran it.<!-- unseen -->
<p hidden>Unseen.<p><strong>Our menu</strong>
<ul class="menu"><li>Soup<ul><li><p>Cold soup</ul><li>Bread</ul>
<table><tr><td><p>A layout cell.</table>
<p>Vela Ltd<br>Lisbon</p><footer>Privacy</footer></body></html><p>After the end."""


def test_a_page_is_read_as_a_visitor_would(save, sentences):
    path = save("a.html", PAGE)
    assert sentences(path, "kind") == [
        ("History", "heading"),
        ("Ana Ruiz founded Vela in 1998.", "paragraph"),
        ("She ran it.", "paragraph"),
        ("Our menu", "heading"),
        ("Soup", "item"),
        ("Cold soup", "item"),
        ("Bread", "item"),
        ("A layout cell.", "paragraph"),
        ("Vela Ltd", "paragraph"),
        ("Lisbon", "paragraph"),
        ("After the end.", "paragraph"),
    ]
    assert next(read(path)).origin.title == "Vela & Co"


@pytest.mark.parametrize(
    ("table", "rows"),
    [
        ("<tr><td>Name<td>Role<tr><td>Ana<td>Director", ["Name: Ana; Role: Director."]),
        ("<tr><th>Founded<td>1998<tr><th>Owner<td>Ana", ["Founded: 1998.", "Owner: Ana."]),
        (
            "<caption>Sales</caption><tr><th rowspan=2>Region<th colspan=2>Units<tr><th>2020<th>2021"
            "<tr><td rowspan=2>North<td>4<td>5<tr><td>6<td>7",
            ["Sales", "Region: North; Units 2020: 4; Units 2021: 5.", "Region: North; Units 2020: 6; Units 2021: 7."],
        ),
    ],
)
def test_rows_keep_their_column_names(save, sentences, table, rows):
    assert [written for _, written in sentences(save("a.html", f"<table>{table}</table>"), "written")] == rows


@pytest.fixture
def report():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Confidential"
    document.add_heading("Vela report", 0)
    document.add_heading("History", 1)
    paragraph = document.add_paragraph("Ana Ru")
    paragraph.add_run("iz").bold = True
    paragraph.add_run(" founded Vela in São Tomé. She ran it.")
    document.add_paragraph("Pumps", style="List Bullet")
    table = document.add_table(2, 2)
    for cell, text in zip([*table.row_cells(0), *table.row_cells(1)], ["Name", "Role", "Ana", "Director"], strict=True):
        cell.text = text
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def test_a_word_document(save, sentences, report):
    assert sentences(save("a.DOCX", report), "kind", "heading", "title") == [
        ("Vela report", "heading", "Vela report", "Vela report"),
        ("History", "heading", "History", "Vela report"),
        ("Ana Ruiz founded Vela in São Tomé.", "paragraph", "History", "Vela report"),
        ("She ran it.", "paragraph", "History", "Vela report"),
        ("Pumps", "item", "History", "Vela report"),
        ("The Name is Ana, whose Role is Director.", "row", "History", "Vela report"),
    ]


def test_an_unreadable_word_document_gives_its_reason(save, report, monkeypatch):
    other = io.BytesIO()
    with zipfile.ZipFile(other, "w") as archive:
        archive.writestr("readme.txt", "Not Word.")
    for content, reason in [
        (report[:-200], "cut short"),
        (other.getvalue(), "not a Word document"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "encrypted"),
    ]:
        with pytest.raises(UnreadableFile, match=reason):
            list(read(save("a.docx", content)))
    monkeypatch.setattr(word, "MAX_TEXT", 1000)
    with pytest.raises(UnreadableFile, match="unpacked, its text is larger"):
        list(read(save("a.docx", report)))
