import io
import textwrap

import pytest
from PIL import Image
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph, SimpleDocTemplate, Table

from qa.files.faults import PartlyRead, UnreadableFile
from qa.files.formats import read

STYLES = getSampleStyleSheet()
FACTS = [f"Pump {n} was built by Dr. Okoye at the works in Lisbon{' and sold on' * (n % 4)}." for n in range(120)]
PICTURE = "picture"


@pytest.fixture
def draw(save):
    """A PDF from pages of (x, y, text) or (x, y, text, size)."""

    def draw(*pages, **options):
        saved = io.BytesIO()
        canvas = Canvas(saved, **options)
        for page in pages:
            if page is PICTURE:
                canvas.drawImage(ImageReader(Image.new("L", (9, 9))), 0, 0, 500, 700)
            for x, y, text, *size in [] if page is PICTURE else page:
                canvas.setFont("Helvetica", *size or [11])
                canvas.drawString(x, y, text)
            canvas.showPage()
        canvas.save()
        return save("report.pdf", saved.getvalue())

    return draw


def column(text, x=72, y=720, width=80):
    return [(x, y - 14 * place, line) for place, line in enumerate(textwrap.wrap(text, width))]


@pytest.mark.parametrize("justified", [False, True])
@pytest.mark.parametrize("columns", [1, 2, 3])
def test_typeset_columns_are_read_in_order(tmp_path, sentences, columns, justified):
    def decorate(canvas, document):
        canvas.drawString(50, 800, "Vela Ltd, internal")
        canvas.drawCentredString(300, 30, f"Page {document.page} of the report")

    frames = [Frame(40 + place * 520 / columns, 400, 520 / columns - 4, 380) for place in range(columns)]
    path = str(tmp_path / "a.pdf")
    style = STYLES["BodyText"].clone("body", alignment=4 * justified)
    story = [Paragraph(" ".join(FACTS[first : first + 8]), style) for first in range(0, len(FACTS), 8)]
    document = BaseDocTemplate(path, pageTemplates=[PageTemplate(frames=frames, onPage=decorate)], title="Pumps")
    document.build([Paragraph("The Works", STYLES["Heading1"]), *story])
    assert sentences(path, "heading", "title") == [(text, "The Works", "Pumps") for text in ["The Works", *FACTS]]


def test_columns_that_are_drawn_row_by_row_under_a_title(draw, sentences):
    left, right = column(" ".join(FACTS[:3]), width=40), column(" ".join(FACTS[3:6]), x=320, width=40)
    title = "A Title That Runs Across Both of the Columns"
    path = draw([(120, 760, title, 18), *sorted(left + right, key=lambda line: -line[1])])
    assert sentences(path, "title") == [(text, title) for text in [title, *FACTS[:6]]]


def test_a_last_column_of_one_line(draw, sentences):
    *left, (_, _, last) = column(" ".join(FACTS[:3]), width=36)
    assert sentences(draw([*left, (320, 720, last)])) == FACTS[:3]


def test_a_sentence_crosses_a_page_past_its_footnote_and_header(draw):
    def page(number, *lines):
        return [(72, 800, "Vela report 2021", 9), *lines, (300, 30, str(number), 9)]

    first = [(72, 114, "Ana Ruiz ran the firm. It took up the manu-"), (72, 100, "facture of well-")]
    path = draw([], page(2, *first, (72, 70, "She had help.", 8)), page(3, (72, 720, "known pumps in 1998.")), [])
    [document] = read(path)
    body = "Ana Ruiz ran the firm. It took up the manufacture of well-known pumps in 1998."
    assert (document.text, document.origin.title) == (f"She had help.\n\n{body}", "report (2021)")
    assert document.page_starts == (0, 0, document.text.index("known"))


def test_blank_pages_count_and_like_pages_are_not_headers(draw, sentences):
    rooms = [[(72, 720, f"Room {number} holds the pumps.")] for number in (1, 2, 3, 4)]
    rooms[2] = []
    assert sentences(draw(*rooms), "page") == [(f"Room {number} holds the pumps.", number) for number in (1, 2, 4)]


def test_tables_lists_and_footnote_marks(tmp_path, sentences):
    path, body = str(tmp_path / "a.pdf"), STYLES["BodyText"]
    table = Table([["", "Launched", "Unit price"], ["Kestrel pump", "2004", "$120"], ["Heron valve", "", "$35"]])
    items = [Paragraph(text, body, bulletText="•") for text in ("Acme", "Borealis")]
    opening = Paragraph("Vela opened in 1998<super>2</super> with 40 m<super>2</super>.<super>3</super> It grew.", body)
    SimpleDocTemplate(path).build([opening, table, *items])
    assert [found[1:] for found in sentences(path, "written", "kind")] == [
        ("Vela opened in 1998 with 40 m2.", "paragraph"),
        ("It grew.", "paragraph"),
        ("Kestrel pump; Launched: 2004; Unit price: $120.", "row"),
        ("Heron valve; Unit price: $35.", "row"),
        ("Acme", "item"),
        ("Borealis", "item"),
    ]


def test_a_turned_page_is_read_without_its_watermark(tmp_path, sentences):
    canvas = Canvas(path := str(tmp_path / "a.pdf"))
    canvas.rotate(45)
    canvas.drawString(300, 0, "DRAFT")
    canvas.rotate(45)
    for x, y, line in column(" ".join(FACTS[:3]), y=-100):
        canvas.drawString(x, y, line)
    canvas.save()
    assert sentences(path) == FACTS[:3]


def test_an_unreadable_pdf_gives_its_reason(draw):
    page = column(FACTS[0])
    with pytest.raises(UnreadableFile, match="encrypted"):
        list(read(draw(page, encrypt="secret")))
    with pytest.raises(UnreadableFile, match="image-only"):
        list(read(draw(PICTURE)))
    path = draw(page)
    path.write_bytes(path.read_bytes()[:600])
    with pytest.raises(UnreadableFile, match="cut short"):
        list(read(path))


def test_a_scanned_page_among_others_is_listed(draw):
    documents = read(draw(column(FACTS[0]), PICTURE))
    assert next(documents).text == FACTS[0]
    with pytest.raises(PartlyRead, match="page 2"):
        next(documents)
