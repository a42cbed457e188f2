from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qa.files.faults import UnreadableFile
from qa.files.formats import read
from qa.files.passages import WIDEST_GAP, cut
from qa.files.prose import Edit, Prose
from qa.files.sentences import LONGEST

PIECES = [
    *["Ana", "Dr.", "U.S.", "1.", "pumps.", "sold", "well-", "e\u0301", "---", "**", "```", "|-|-|", "[a](b)", "[^1]"],
    *["<p>", "<b>", "</b>", "<br>", "<li>", "<table>", "<tr>", "<td>", "<th>", "<pre>", "<!--", "&amp;", "&nbsp;"],
    *"é😀ﬁ\"'()!?…:;,-*_`#>|\\",
    *"   \t\n\n\r\f\xa0\xad\x1c\x85\u2028\u200b",
    "\n\n",
    "\r\n",
    "word " * 250,
    "Yes it is. " * 40,
    " " * 1200,
    "\n| a | b |\n|-|-|\n| c | d |\n",
]


def check(document):
    passages = list(cut(document))
    if not passages:
        assert not any(Prose.of(document.text[a:b], a, document.edits).text.strip() for a, b, _ in document.blocks)
        return []
    assert "".join(passage.text for passage in passages) == document.text
    assert all(one.end <= other.start for one, other in pairwise(document.edits))
    for number, passage in enumerate(passages):
        assert passage.number == number and passage.bounds
        assert passage.text == document.text[passage.start :][: len(passage.text)]
        places = [
            passage.start,
            *(place for span in passage.bounds for place in span),
            passage.start + len(passage.text),
        ]
        assert places == sorted(places)
        for start, end in passage.bounds:
            prose = passage.prose(start, end)
            assert 0 < len(prose.text.strip()) <= LONGEST + 100
            first, last = prose.stored_span(0, len(prose.text))
            assert start <= first < last <= end
    return passages


@pytest.mark.parametrize("suffix", [".txt", ".md", ".html", ".csv"])
@settings(derandomize=True, max_examples=250, deadline=None, database=None)
@given(pieces=st.lists(st.sampled_from(PIECES), min_size=3, max_size=30))
def test_passages_tile_any_text_and_lose_no_word(tmp_path_factory, suffix, pieces):
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    path.write_bytes("".join(pieces).encode())
    try:
        documents = list(read(path))
    except UnreadableFile:
        return
    passages = [passage for document in documents for passage in check(document)]
    if suffix == ".txt":
        assert documents[0].text == "".join(pieces)
        seen = " ".join(passage.prose(*span).text for passage in passages for span in passage.bounds)
        assert seen.count("pumps") == pieces.count("pumps.")


@pytest.mark.parametrize("unit", ["alpha beta gamma ", "a"])
def test_a_text_without_a_full_stop_is_cut_at_its_words(save, unit):
    [document] = read(save("a.txt", unit * (200_000 // len(unit))))
    passages = check(document)
    assert max(len(passage.text) for passage in passages) < 3 * LONGEST
    words = {word for passage in passages for span in passage.bounds for word in passage.slice(*span).split()}
    assert words == (set(unit.split()) if " " in unit else {"a" * LONGEST})


@pytest.mark.parametrize(
    ("name", "gap"), [("a.txt", "\r\n" * 200_000), ("a.md", f" ![](data:{'A' * 400_000}) ")], ids=["lines", "picture"]
)
def test_a_huge_gap_makes_no_huge_passage(save, name, gap):
    [document] = read(save(name, f"Ana left.{gap}Ben came."))
    first, *between, last = check(document)
    assert max(len(passage.text) for passage in [first, *between, last]) <= WIDEST_GAP + 20
    assert {passage.prose(*passage.bounds[0]).text for passage in between} == {"…"}
    assert last.prose(*last.bounds[0]).text == "Ben came."
    assert last.line == 1 + gap.count("\n")


def test_a_long_paragraph_is_cut_evenly(save):
    [document] = read(save("a.txt", "The pump was sold to Acme again. " * 48))
    assert [len(passage.bounds) for passage in cut(document)] == [24, 24]


def test_offsets_lead_back_through_edits():
    prose = Prose.of("**ﬁne** day", 10, [Edit(0, 2), Edit(10, 12), Edit(12, 13, "fi"), Edit(15, 17)])
    assert prose.text == "fine day"
    assert [prose.stored_span(*span) for span in [(0, 4), (1, 2), (5, 8)]] == [(12, 15), (12, 13), (18, 21)]
