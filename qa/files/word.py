"""Word documents, by way of the HTML that mammoth makes of their headings, lists, tables, notes and text boxes."""

from __future__ import annotations

import io
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

import mammoth

from qa.files import web_pages
from qa.files.composing import compose
from qa.files.documents import Document, Fields
from qa.files.faults import MAX_TEXT, UnreadableFile, too_large
from qa.files.opening import read_package

_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name^='List'] => ul > li:fresh
p[style-name^='toc '] => !
p[style-name^='Contents '] => !
"""
_OLE = b"\xd0\xcf\x11\xe0"
_PROPERTIES = "docProps/core.xml"


def read_docx(path: str, fields: Fields) -> Iterator[Document]:
    data = read_package(path)
    if data.startswith(_OLE):
        raise UnreadableFile(path, "it is encrypted, or an old .doc file; save it as .docx without a password")
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if (
                sum(part.file_size for part in archive.infolist() if part.filename.endswith((".xml", ".rels")))
                > MAX_TEXT
            ):
                raise too_large(path, MAX_TEXT, "unpacked, its text")
            properties = archive.read(_PROPERTIES) if _PROPERTIES in archive.namelist() else b"<none/>"
        title = ElementTree.fromstring(properties).findtext("{*}title") or ""
        markup = mammoth.convert_to_html(
            io.BytesIO(data), style_map=_STYLES, include_embedded_style_map=False, convert_image=lambda image: []
        ).value
    except (BadZipFile, zlib.error, OSError, ExpatError, ElementTree.ParseError) as error:
        raise UnreadableFile(path, "it is cut short, damaged or not a Word document") from error
    except RecursionError as error:
        raise UnreadableFile(path, "it is nested too deeply") from error
    yield compose(path, web_pages.parts_of(web_pages.parse(path, markup)), title)
