import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qa.files.documents import Fields
from qa.files.faults import PartlyRead, UnreadableFile
from qa.files.formats import read
from qa.files.rows import read_rows

ONE, TWO = "Ana founded Vela in Lisbon.", "Acme makes valves, seals and pumps."
RECORDS = [{"id": "a", "title": "Vela", "text": ONE}, {"id": "b", "title": "Acme", "text": TWO}]
CSV = f'id,title,text\na,Vela,{ONE}\nb,Acme,"{TWO}"\n'
SGML = f"""<DOC>\n<DOCNO> a </DOCNO>\n<HEAD>Vela</HEAD>\n<TEXT>\n   Ana founded Vela\nin Lisbon.\n</TEXT>\n</DOC>
<DOC id="b"><HEADLINE><P>Acme</P></HEADLINE><BYLINE>Unread</BYLINE><TEXT><P>{TWO}</P></TEXT></DOC>"""


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", lines(*RECORDS)),
        ("a.json", lines(*RECORDS)),
        ("a.jsonl", json.dumps(RECORDS, indent=1)),
        ("a.jsonl", "// exported\n\n" + lines(*RECORDS).replace('"text"', '"Body"').replace('"id"', '"_id"')),
        ("a.json", json.dumps(RECORDS)),
        ("a.json", "[\n" + ",\n".join(map(json.dumps, RECORDS)) + "\n]"),
        ("a.json", json.dumps({"count": 2, "documents": RECORDS})),
        ("a.json", json.dumps({each["id"]: {"title": each["title"], "story": each["text"]} for each in RECORDS})),
        ("a.csv", CSV),
        ("a.csv", CSV.replace("\n", "\r")),
        ("a.csv", CSV.replace('"', "")),
        ("a.csv", CSV.replace("id,title,text", "Doc ID, TITLE ,Text")),
        ("a.csv", f"sep=;\nid;title;text\na;Vela;{ONE}\nb;Acme;{TWO}\n"),
        ("a.csv", f"# Exported: May 1, 2021\nOur firms;;\n;;\nid;title;text;\na;Vela;{ONE};\n\nb;Acme;{TWO};\n;;;\n"),
        ("a.tsv", f"text\tid\ttitle\n{ONE}\ta\tVela\n{TWO}\tb\tAcme"),
        ("a.sgml", SGML),
        ("a.txt", SGML),
    ],
)
def test_records_read_the_same_however_they_are_saved(save, sentences, name, content):
    assert sentences(save(name, content), "id", "title") == [(ONE, "a", "Vela"), (TWO, "b", "Acme")]


def test_a_record_without_id_or_title_is_cited_by_its_row(save, sentences):
    path = save("a.jsonl", "\n" + lines({"text": ONE}, {"text": TWO}))
    assert sentences(path, "id", "title", "row") == [(ONE, str(path), "", 2), (TWO, str(path), "", 3)]


@pytest.mark.parametrize(("name", "content"), [("a.csv", f"text\n{TWO}\n{TWO}\n"), ("a.json", json.dumps([TWO, TWO]))])
def test_bare_texts(save, sentences, name, content):
    assert sentences(save(name, content)) == [TWO, TWO]


def test_one_record_is_not_taken_for_the_wrapper_of_its_list(save, sentences):
    path = save("a.json", json.dumps({"story": ONE, "authors": [{"name": "Ben"}]}))
    assert ONE in sentences(path)[0]


def test_a_collection_without_a_header(save, sentences):
    quoted = '"Vela" was her first firm, she said.'
    assert sentences(save("a.tsv", f"7\t{ONE}\n8\t{quoted}\n"), "id") == [(ONE, "7"), (quoted, "8")]


def test_squad_gives_a_document_for_each_article(save):
    paragraphs = [{"context": ONE, "qas": []}, {"context": TWO, "qas": []}]
    [document] = read(
        save("a.json", json.dumps({"version": "2", "data": [{"title": "A_b", "paragraphs": paragraphs}]}))
    )
    assert (document.origin.title, document.text) == ("A b", f"{ONE}\n\n{TWO}")


def test_an_ambiguous_text_field_is_asked_for(save, sentences):
    path = save("a.jsonl", lines({"key": 1, "summary": ONE, "meta": {"story": TWO}}))
    with pytest.raises(UnreadableFile, match=r"--text-field from: key, summary, meta\.story"):
        list(read(path))
    with pytest.raises(UnreadableFile, match="no field 'body'"):
        list(read(path, Fields(text="body")))
    assert sentences(path, "id", "title", fields=Fields("meta.story", "Summary", "key")) == [(TWO, "1", ONE)]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        (
            "a.jsonl",
            '{"id": "x", "te\n' + lines(RECORDS[0], [1], {"id": "y", "text": None}, RECORDS[1]),
            "line 1 is not valid JSON .*; line 3 is not a JSON object; line 4 has no text$",
        ),
        ("a.jsonl", '{"id": "x",\n' + lines(*RECORDS), "line 1 is not valid JSON"),
        ("a.jsonl", lines(*RECORDS) + "oops\n" * 9, "; and 4 more"),
        ("a.csv", f'id,text,year\na,{ONE},1\nx,{TWO},2\nb,"{TWO}",3\n', "row 3 has more cells than the header"),
        ("a.sgml", SGML + "<DOC><TEXT>Cut sho", "document 3 has no </DOC>"),
    ],
)
def test_bad_records_are_listed_and_cost_no_others(save, name, content, reason):
    ids = []
    with pytest.raises(PartlyRead, match=reason):
        for document in read(save(name, content)):
            ids.append(document.origin.id)
    assert ids == ["a", "b"]


def test_a_stray_quote_swallows_no_rows(save, sentences):
    assert sentences(save("a.csv", f'id,text\na,"{ONE}\nb,{ONE}\n'), "id") == [(f'"{ONE}', "a"), (ONE, "b")]


def test_half_an_emoji_and_leftover_html(save, sentences):
    path = save("a.jsonl", lines({"text": "<p>Ana \ud83d left <b>R&amp;D</b>.</p><p>Ben came.</p>"}))
    assert [text.strip() for text in sentences(path)] == ["Ana \ufffd left R&D.", "Ben came."]


def test_a_table_keeps_its_column_names(save, sentences):
    path = save("prices-2021.csv", "Our prices\n\nproduct,unit_price,note\n,$,\nKestrel,120,Sold. Fast\nHeron,35,\n")
    assert sentences(path, "written", "title", "row") == [
        (
            "The product is Kestrel, whose unit price ($) is 120, whose note is Sold. Fast.",
            "product: Kestrel; unit price ($): 120; note: Sold. Fast.",
            "prices 2021",
            5,
        ),
        ("The product is Heron, whose unit price ($) is 35.", "product: Heron; unit price ($): 35.", "prices 2021", 6),
    ]


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    rows=st.lists(st.lists(st.text('ab,;|"\n\té', max_size=8).map("x{}".format), min_size=3, max_size=3), min_size=1),
    separator=st.sampled_from(",;\t"),
)
def test_what_a_spreadsheet_saves_comes_back(tmp_path_factory, rows, separator):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([["One", "Two", "Three"], *rows])
    path = tmp_path_factory.getbasetemp() / "saved.csv"
    path.write_bytes(saved.getvalue().encode("utf-8-sig"))
    found = [(row.number, [row.get(name) for name in ("one", "TWO", "three")]) for row in read_rows(path)]
    assert found == list(enumerate(rows, 2))
