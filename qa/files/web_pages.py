"""HTML: the text that a visitor would read, without the scripts and navigation around it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import zip_longest

from lxml import etree
from lxml.html import HtmlElement, HTMLParser

from qa.files.composing import Part, compose
from qa.files.documents import BlockKind, Document, Fields
from qa.files.faults import MAX_NESTING, too_deep
from qa.files.opening import read_text
from qa.files.plain import blocks_of
from qa.files.sentences import CLOSED
from qa.files.tables import word_table

_UNREAD = re.compile("title|script|style|noscript|template|nav|svg|iframe|button|select|textarea|annotation|rt|del")
_BLOCK = re.compile(
    "address|article|aside|blockquote|body|caption|center|d[dlt]|details|dialog|div|fieldset|figcaption|figure|footer"
    "|form|h[1-6r]|header|hgroup|html|legend|li|main|menu|nav|[ou]l|p|pre|section|summary|table|t[dhr]"
)
_KINDS: dict[str, BlockKind] = {"li": "item", **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading")}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_MENU = re.compile(r"nav|menu|breadcrumb|sidebar|\btoc\b|header|footer|editsection|skip|pagination")
_CLOSERS = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_WIDEST_SPAN = 100


def read_html(path: str, fields: Fields) -> Iterator[Document]:
    root = parse(path, read_text(path))
    yield compose(path, parts_of(root), root.findtext("head/title") or "")


def parse(path: str, markup: str) -> HtmlElement:
    parser = HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    # Browsers show what follows a stray </html>; libxml2 would drop it.
    root = etree.fromstring(_CLOSERS.sub("", markup).replace("\0", "").encode() or b" ", parser)
    if root is None:
        return parser.makeelement("html")
    depth = 0
    for event, _ in etree.iterwalk(root, ("start", "end")):
        if (depth := depth + (1 if event == "start" else -1)) > MAX_NESTING:
            raise too_deep(path)
    return root


def parts_of(root: HtmlElement) -> list[Part]:
    parts: list[Part] = []
    pieces: list[str] = []
    kinds: list[BlockKind] = ["paragraph"]

    def take(text: str | None) -> None:
        pieces.append(re.sub(r"\s+", " ", text or ""))

    def end_block() -> None:
        text = "".join(pieces)
        if text.strip():
            parts.extend(_laid_out(text, kinds[-1]) if "\n" in text else [Part(text, kinds[-1])])
        pieces.clear()

    walk = etree.iterwalk(root, ("start", "end"))
    for event, element in walk:
        if _BLOCK.fullmatch(element.tag):
            end_block()
            if event == "start":
                kinds.append(_KINDS.get(element.tag) or ("heading" if _is_bold_line(element) else kinds[-1]))
            else:
                kinds.pop()
        if event == "end":
            take(element.tail if element is not root else "")
        elif _is_unread(element):
            walk.skip_subtree()
        elif element.tag == "table" and _holds_data(element):
            parts += _table(element)
            walk.skip_subtree()
        elif element.tag == "pre":
            parts += _laid_out(element.text_content(), kinds[-1])
            walk.skip_subtree()
        elif element.tag == "br":
            pieces.append("\n")
        else:
            take(element.text)
    return parts


def _laid_out(text: str, kind: BlockKind) -> list[Part]:
    """Text whose lines were broken by hand."""
    if kind == "heading":
        return [Part(text, kind)]
    return [Part(text[start:end], "item" if own == "item" else kind) for start, end, own in blocks_of(text)]


def _is_unread(element: HtmlElement) -> bool:
    if _UNREAD.fullmatch(element.tag) or _HIDDEN.search(element.get("style", "")):
        return True
    if element.get("hidden") is not None or element.get("role") in ("navigation", "contentinfo", "search", "menu"):
        return True
    if (
        element.tag == "footer"
        and next(element.iterancestors("article", "main", "section", "blockquote"), None) is None
    ):
        return True
    if element.tag == "a" and element.get("href", "").startswith("#") and _is_mark(element):
        return True
    if element.tag in ("header", "aside", "sup") or _MENU.search(f"{element.get('class')} {element.get('id')}".lower()):
        linked = sum(len("".join(link.text_content().split())) for link in element.iter("a") if link.get("href"))
        mostly_links = linked > len("".join(element.text_content().split())) / 2
        return mostly_links and next(element.iter("body", "main", "article", "h1"), None) is None
    return False


def _is_mark(link: HtmlElement) -> bool:
    """Whether a link within the page is a footnote's mark, the way back from one, or a heading's anchor."""
    return link.find("sup") is not None or bool(
        re.fullmatch(r"\[\w{1,3}\]|[¶#^↑↩]\ufe0e?", link.text_content().strip())
    )


def _is_bold_line(element: HtmlElement) -> bool:
    """Whether a paragraph was made to look like a heading."""
    if element.tag != "p" or len(element) != 1 or element[0].tag not in ("b", "strong"):
        return False
    text = element.text_content().strip()
    return len(text) <= 80 and text == element[0].text_content().strip() and not CLOSED.search(text)


def _holds_data(table: HtmlElement) -> bool:
    """Whether a table has rows and columns of values, or only lays out the page."""
    if table.get("role") == "presentation" or table.xpath(".//table"):
        return False
    if table.xpath(".//th"):
        return True
    wordy = table.xpath(".//td[string-length(normalize-space()) > 600 or .//h1 or .//h2]")
    return len(table.xpath(".//tr[td[2]]")) > 1 and not wordy


def _table(table: HtmlElement) -> list[Part]:
    """Its caption, and its rows under the names in however many rows head it."""
    parts = [part for caption in table.iter("caption") for part in parts_of(caption)]
    rows: list[list[str]] = []
    heads = 0
    for row, texts in _grid(table):
        if len(row.xpath("td|th")) == 1 and not rows and (texts[1:] or _is_head(row)):
            parts.append(Part(texts[0]))  # A title across the top.
        elif any(texts):
            heads += _is_head(row) and heads == len(rows)
            rows.append(texts)
    if 1 < heads < len(rows):
        rows[:heads] = [[" ".join(dict.fromkeys(names)) for names in zip_longest(*rows[:heads], fillvalue="")]]
    headed = bool(heads) if table.xpath(".//th") else None
    return parts + [Part(text, "row") for text in word_table(rows, headed=headed)]


def _grid(table: HtmlElement) -> Iterator[tuple[HtmlElement, list[str]]]:
    """Each row with its texts. A cell is repeated in each row that it spans, and in each column that it heads."""
    above: dict[tuple[int, int], str] = {}
    for number, row in enumerate(row for row in table.iter("tr") if not _is_unread(row)):
        texts: list[str] = []
        for cell in [*row.xpath("td|th"), None]:
            while (number, len(texts)) in above:
                texts.append(above.pop((number, len(texts))))
            if cell is not None:
                text = " ".join(part.text.strip() for part in parts_of(cell))
                above |= {(number + down, len(texts)): text for down in range(1, _span(cell, "rowspan"))}
                texts.append(text)
                texts += [text if _is_head(row) else "" for _ in range(1, _span(cell, "colspan"))]
        yield row, texts


def _is_head(row: HtmlElement) -> bool:
    return row.getparent().tag == "thead" or not row.xpath("td[normalize-space()]")


def _span(cell: HtmlElement, name: str) -> int:
    value = cell.get(name, "").strip()
    return min(int(value[:4]), _WIDEST_SPAN) if value.isdecimal() else 1
