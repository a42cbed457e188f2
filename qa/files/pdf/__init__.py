"""PDF: placed words become lines, lose their running headers, fall into reading order and join into blocks."""

from __future__ import annotations

from collections.abc import Iterator

import pypdfium2
from pypdfium2 import raw

from qa.files.composing import compose
from qa.files.documents import Document, Fields
from qa.files.faults import PartlyRead, UnreadableFile
from qa.files.opening import read_package
from qa.files.pdf.blocks import parts_of
from qa.files.pdf.layout import columns_of, without_margins
from qa.files.pdf.runs import Run, runs_of


def read_pdf(path: str, fields: Fields) -> Iterator[Document]:
    pages: list[list[Run]] = []
    pictured = []
    try:
        with pypdfium2.PdfDocument(read_package(path)) as pdf:
            title = pdf.get_metadata_value("Title")
            for number, page in enumerate(pdf, 1):
                pages.append(runs_of(page))
                if not pages[-1] and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                    pictured.append(number)
                page.close()
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableFile(path, "it is encrypted; save a copy without the password") from error
        raise UnreadableFile(path, "it is cut short, damaged or not a PDF") from error
    if not any(pages):
        raise UnreadableFile(path, "it is image-only: it has no text that can be read; run OCR on it first")
    pages, header = without_margins(pages)
    yield compose(path, parts_of([columns_of(page) for page in pages]), title, header, paged=True)
    if pictured:
        numbers = ", ".join(map(str, pictured[:10])) + (" and more" if pictured[10:] else "")
        raise PartlyRead(path, f"only an image, with no text, is on page {numbers}")
