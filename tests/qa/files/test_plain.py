import pytest


@pytest.mark.parametrize(
    "parts",
    [
        ["J. R. R. Tolkien met Dr. Smith in the U.S. Army's No. 5 Squadron.", "He left."],
        ["It cost approx. 5 dollars, as vol. 3 says.", "Ms. Olympia paid."],
        ["Vela runs ASP.NET on Amazon.com.", "See notes.TXT for more."],
        ["Panic! at the Disco weighs 5 lbs. in all.", "It sings."],
        ["It is 19,920 km (12,380 mi) long (1) or 8 km (5 mi) wide (2) Lake (3) Erie."],
        ["It passed in 1978.[citation needed]", "It lapsed."],
        ["the key is under the doormat.", "call ana about the dog."],
        ['He said "Come in. Sit down." and left.', "Ana stayed."],
    ],
)
def test_sentences_end_only_where_they_should(save, sentences, parts):
    assert sentences(save("a.txt", " ".join(parts))) == parts


def test_sentences_glued_together_are_parted(save, sentences):
    assert sentences(save("a.txt", "It fell in 1998.He left.")) == ["It fell in 1998.", "He left."]


def test_a_long_quotation_is_cut_into_its_sentences(save, sentences):
    line = "We built the pumps by hand in those days."
    found = sentences(save("a.txt", f'She said: "{" ".join([line] * 12)}" "Yes," he said.'))
    assert found == [f'She said: "{line}', *[line] * 10, f'{line}"', '"Yes," he said.']


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n  "])
@pytest.mark.parametrize(
    "text",
    [
        "Vela was founded by Ana\nRuiz in 1998.",
        "The bridge was designed by\nAna Ruiz.",
        "She hired Dr.\nOkoye.",
        "The War of the Austrian Succession\nEnded in 1748 after eight years of\nfighting.",
        "It will join the system, most likely as the road to be called Interstate\n9.",
    ],
)
def test_wrapped_lines_are_one_sentence(save, sentences, text, line_end):
    assert sentences(save("a.txt", text.replace("\n", line_end))) == [text.replace("\n", " ")]


@pytest.mark.parametrize(
    "text",
    [
        "buy milk\ncall ana\nwifi password is hunter2",
        "Dentist is Dr Patel\nWifi password is hunter2\nCar insurance renews in May\nAna has the spare key.",
        "Owner: Ana Ruiz\nFounded: 1998.",
        "Annual Report of Acme Corporation\nRevenue was 5 million.",
        "A long paragraph" + " that goes on" * 20 + " without a stop\nAnother follows it.",
    ],
)
def test_lines_that_stand_alone_stay_apart(save, sentences, text):
    assert sentences(save("a.txt", text)) == text.split("\n")


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("manu-\nfacturing", "manufacturing"),
        ("well-\r\nknown", "well-known"),
        ("pump-\nshaped", "pump-shaped"),
        ("under-\nstood", "understood"),
        ("Anglo-\nSaxon", "Anglo-Saxon"),
        ("1998-\n2004", "1998-2004"),
        ("Zem-\nblan", "Zemblan"),
        ("e\ufb03\xadcient", "efficient"),
        ("Sa\u0303o\xa0Tome\u0301", "São Tomé"),
        ("\x1b[32mgreen\x1b[0m", "green"),
    ],
)
def test_typesetting_is_undone_and_the_text_kept(save, sentences, written, read):
    assert sentences(save("a.txt", f"It is {written}."), "written") == [(f"It is {read}.", f"It is {written}.")]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_lines_headings_and_items(save, sentences, line_end):
    text = (
        "Handbook\n========\n\nVela 😀 sells\npumps. It is small.\n\nOur suppliers\n\n- Acme\n- Borealis of\n  Oslo\n"
    )
    assert sentences(save("a.txt", "\ufeff" + text.replace("\n", line_end)), "line", "kind", "heading") == [
        ("Handbook", 1, "heading", "Handbook"),
        ("Vela 😀 sells pumps.", 4, "paragraph", "Handbook"),
        ("It is small.", 5, "paragraph", "Handbook"),
        ("Our suppliers", 7, "heading", "Our suppliers"),
        ("Acme", 9, "item", "Our suppliers"),
        ("Borealis of Oslo", 10, "item", "Our suppliers"),
    ]


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("report-2021.txt", "Revenue rose.", "report 2021"),
        ("boardMinutes_2021-03-04.TXT", "Revenue rose.", "board Minutes 2021-03-04"),
        ("a.txt", "Annual Report\n\nRevenue rose in 1999.", "Annual Report"),
        ("report-2021.txt", "Annual Report\n\nRevenue rose.", "Annual Report (2021)"),
        ("2020/report.txt", "Annual Report\n\nRevenue rose.", "Annual Report (2020)"),
        ("a.txt", "Annual Report\n\nFor the year 2019\n\nRevenue rose.", "Annual Report (2019)"),
        ("notes.txt", "Revenue rose.\n\nOther Matters\n\nNone arose.", "notes"),
    ],
)
def test_titles_tell_reports_apart(save, sentences, name, text, title):
    assert sentences(save(name, text), "title")[0][1] == title
