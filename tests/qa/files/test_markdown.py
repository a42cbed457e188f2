import pytest

from qa.files.formats import read

PAGE = """---
title: "Vela's report"
---

# History of the *firm*

**Ana Ruiz** founded [Vela](https://example.org/a_b) in São Tomé 😀. She hired Dr.
Okoye &amp; built `flux_pump`.[^1]

- [x] First item
  - Nested one. It has two sentences.

> The staff numbered 40 in
> the year 2021.

**Owner:** Ana Ruiz
**Founded:** 1998

```sh
pip install vela
```

<div><!-- unseen --><script>track()</script>Seen <b>here</b>.</div>

[^1]: The buyer was Acme.
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_markup_is_not_read(save, sentences, line_end):
    path = save("a.md", PAGE.replace("\n", line_end))
    assert sentences(path, "line", "kind") == [
        ("History of the firm", 5, "heading"),
        ("Ana Ruiz founded Vela in São Tomé 😀.", 7, "paragraph"),
        ("She hired Dr. Okoye & built flux_pump.", 7, "paragraph"),
        ("First item", 10, "item"),
        ("Nested one.", 11, "item"),
        ("It has two sentences.", 11, "item"),
        ("The staff numbered 40 in the year 2021.", 13, "paragraph"),
        ("Owner: Ana Ruiz", 16, "paragraph"),
        ("Founded: 1998", 17, "paragraph"),
        ("pip install vela", 20, "item"),
        ("Seen here.", 23, "paragraph"),
        ("The buyer was Acme.", 25, "paragraph"),
    ]
    [document] = read(path)
    assert (document.text, document.origin.title) == (PAGE.replace("\n", line_end), "Vela's report")


def test_a_sentence_is_quoted_with_the_markup_at_its_edges(save, sentences):
    found = sentences(save("a.md", "#\xa0Vela\n\n**Ana** left. She *sailed.*"), "written", "heading", "title")
    assert found[1:] == [
        ("Ana left.", "**Ana** left.", "Vela", "Vela"),
        ("She sailed.", "She *sailed.*", "Vela", "Vela"),
    ]


def test_a_row_is_read_with_its_column_names(save, sentences):
    table = "| Product | Year | Price |\n|---|---|--:|\n| **Kestrel** | 2004 | $120 |\nHeron | | $35\n"
    assert sentences(save("a.md", table), "written", "line") == [
        ("The Product is Kestrel, whose Year is 2004, whose Price is $120.", "| **Kestrel** | 2004 | $120 |", 3),
        ("The Product is Heron, whose Price is $35.", "Heron | | $35", 4),
    ]
