import pytest

from qa.files.formats import read
from qa.files.passages import cut


@pytest.fixture
def save(tmp_path):
    """Write a file under a name, from bytes or from text as UTF-8."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def sentences():
    """A file's sentences as they are read, each with the named details of its place if any are asked for."""

    def sentences(path, *details, fields=None):
        found = []
        for passage in (passage for document in read(path, fields) for passage in cut(document)):
            for start, end in passage.bounds:
                known = {
                    "kind": passage.kind,
                    "heading": passage.heading,
                    "line": passage.line_at(start),
                    "page": passage.page_at(start),
                    "written": passage.slice(start, end),
                    "id": passage.origin.id,
                    "title": passage.origin.title,
                    "row": passage.origin.row,
                }
                text = passage.prose(start, end).text
                found.append((text, *map(known.get, details)) if details else text)
        return found

    return sentences
