"""A file, gzipped or not, as bytes or as text. Each fault in getting there is an `UnreadableFile`."""

from __future__ import annotations

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from os import PathLike
from pathlib import Path
from typing import IO, Any

from qa.files.faults import MAX_PACKAGE, MAX_RATIO, MAX_TEXT, UnreadableFile, too_large

FilePath = str | PathLike[str]

_BLOCK = 1 << 17
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_NOT_TEXT = re.compile("[\0-\x06\x0e-\x1a\ufffd]")


def suffix_of(path: FilePath) -> str:
    """The suffix that tells a file's format, in lower case: ".txt" for "NOTES.TXT.gz"."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: FilePath) -> Iterator[IO[bytes]]:
    """The file's bytes, unpacked, as a stream that can seek."""
    try:
        with Path(path).open("rb") as file:
            stream = file if file.seekable() else io.BytesIO(file.read())
            packed = stream.read(2) == b"\x1f\x8b"
            size = stream.seek(0, io.SEEK_END)
            stream.seek(0)
            yield io.BufferedReader(_Unpacker(path, stream, size), _BLOCK) if packed else stream
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise UnreadableFile(path, "its gzip data is cut short or damaged") from error
    except OSError as error:
        raise UnreadableFile(path, (error.strerror or str(error)).lower()) from error


@contextmanager
def open_text(path: FilePath) -> Iterator[IO[str]]:
    """The file's text, less any BOM and with its line ends as they are."""
    import chardet

    with open_bytes(path) as stream:
        head = stream.read(_BLOCK)
        # A long Windows-1252 export may have its first accent anywhere.
        later = (block for block in iter(partial(stream.read, _BLOCK), b"") if not block.isascii())
        sample = next(later, head) if head.isascii() and b"\0" not in head else head
        encoding = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
        start = head[:4096].decode(encoding, "replace")
        if len(_NOT_TEXT.findall(start)) > len(start) / 5:
            raise UnreadableFile(path, "it is binary, or in an encoding other than UTF-8, UTF-16 and Windows-1252")
        stream.seek(0)
        yield io.TextIOWrapper(stream, encoding, "replace", newline="")


def read_package(path: FilePath) -> bytes:
    """The bytes of a PDF or Word file."""
    with open_bytes(path) as stream:
        if stream.seek(0, io.SEEK_END) > MAX_PACKAGE:
            raise too_large(path, MAX_PACKAGE)
        stream.seek(0)
        if data := stream.read():
            return data
    raise UnreadableFile(path, "it is empty")


def read_text(path: FilePath) -> str:
    with open_text(path) as stream:
        text = stream.read(MAX_TEXT + 1)
    if len(text) > MAX_TEXT:
        raise too_large(path, MAX_TEXT)
    return text


def read_lines(path: FilePath) -> Iterator[str]:
    """The lines of a file of any length, each with its line end."""
    with open_text(path) as stream:
        while line := stream.readline(MAX_TEXT + 1):
            if len(line) > MAX_TEXT:
                raise too_large(path, MAX_TEXT, "one of its lines")
            yield line


class _Unpacker(gzip.GzipFile):
    """Refuses a file that unpacks to far more than any real text does."""

    def __init__(self, path: FilePath, stream: IO[bytes], size: int) -> None:
        super().__init__(fileobj=stream)
        self.path, self.limit = path, max(MAX_TEXT, size * MAX_RATIO)

    def readinto(self, buffer: Any) -> int:
        count = super().readinto(buffer)
        if self.tell() > self.limit:
            raise too_large(self.path, self.limit, "unpacked, it")
        return count
