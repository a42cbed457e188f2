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
_INLINE = re.compile(
    "a|abbr|b|bdi|big|cite|code|data|dfn|em|font|i|img|ins|kbd|label|mark|math|m[inort]\\w*|msu[bp]|nobr|q|ruby|s|samp"
    "|small|span|strike|strong|sub|sup|time|tt|u|var|wbr|br|\\w+:\\w{2,}"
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
        parts.extend(_laid_out(text, kinds[-1]) if "\n" in text else [Part(text, kinds[-1])] * bool(text.strip()))
        pieces.clear()

    walk = etree.iterwalk(root, ("start", "end"))
    for event, element in walk:
        inline = _INLINE.fullmatch(element.tag) or _UNREAD.fullmatch(element.tag)
        if not inline:
            end_block()
        if event == "end":
            del kinds[len(kinds) - (not inline) :]
            take(element.tail if element is not root else "")
            continue
        if not inline:
            kinds.append(_KINDS.get(element.tag) or ("heading" if _is_bold_line(element) else kinds[-1]))
        if _is_unread(element):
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
    """Its caption and rows. A cell that spans others is repeated in each row, and in each column that it heads."""
    parts = [part for caption in table.iter("caption") for part in parts_of(caption)]
    rows: list[list[str]] = []
    above: dict[tuple[int, int], str] = {}
    heads = 0
    for number, row in enumerate(row for row in table.iter("tr") if not _is_unread(row)):
        cells = row.xpath("td|th")
        is_head = row.getparent().tag == "thead" or not row.xpath("td[normalize-space()]")
        texts: list[str] = []
        for cell in [*cells, None]:
            while (number, len(texts)) in above:
                texts.append(above.pop((number, len(texts))))
            if cell is not None:
                text = " ".join(part.text.strip() for part in parts_of(cell))
                above |= {(number + down, len(texts)): text for down in range(1, _span(cell, "rowspan"))}
                texts += [text, *[text * is_head] * (_span(cell, "colspan") - 1)]
        if len(cells) == 1 and not rows and (texts[1:] or is_head):
            parts.append(Part(texts[0]))  # A title across the top.
        elif any(texts):
            heads += is_head and heads == len(rows)
            rows.append(texts)
    if heads > 1 and len(rows) > heads:
        rows[:heads] = [[" ".join(dict.fromkeys(names)) for names in zip_longest(*rows[:heads], fillvalue="")]]
    headed = bool(heads) if table.xpath(".//th") else None
    return parts + [Part(text, "row") for text in word_table(rows, headed=headed)]


def _span(cell: HtmlElement, name: str) -> int:
    value = cell.get(name, "").strip()
    return min(int(value[:4]), _WIDEST_SPAN) if value.isdecimal() else 1
