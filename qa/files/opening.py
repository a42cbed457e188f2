"""A file, gzipped or not, as bytes or as text. Each fault in getting there is an `UnreadableFile`."""

from __future__ import annotations

import gzip
import io
import math
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import IO

from qa.files.faults import MAX_PACKAGE, MAX_RATIO, MAX_TEXT, UnreadableFile, too_large

FilePath = str | PathLike[str]

_BLOCK = 1 << 17
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_NOT_TEXT = re.compile("[\0-\x06\x0e-\x1a\ufffd]")


def suffix_of(path: FilePath) -> str:
    """The suffix that tells a file's format, in lower case: ".txt" for "NOTES.TXT.gz"."""
    # Not through `Path`, which would double the time that a sync takes over unchanged files.
    _, dot, suffix = fspath(path).lower().removesuffix(".gz").rpartition(".")
    return dot + suffix if dot and "/" not in suffix and "\\" not in suffix else ""


def read_package(path: FilePath) -> bytes:
    """The bytes of a PDF or Word file."""
    with _open_bytes(path, MAX_PACKAGE) as stream:
        if data := stream.read():
            return data
    raise UnreadableFile(path, "it is empty")


def read_text(path: FilePath) -> str:
    """The file's text, less any BOM and with its line ends as they are."""
    with _open_text(path, MAX_TEXT) as stream:
        return stream.read()


def read_lines(path: FilePath) -> Iterator[str]:
    """The lines of a file of any length, each with its line end."""
    with _open_text(path, math.inf) as stream:
        while line := stream.readline(MAX_TEXT + 1):
            if len(line) > MAX_TEXT:
                raise too_large(path, MAX_TEXT, "one of its lines")
            yield line


@contextmanager
def _open_text(path: FilePath, limit: float) -> Iterator[IO[str]]:
    import chardet

    with _open_bytes(path, limit) as stream:
        head = stream.read(_BLOCK)
        # A long Windows-1252 export may have its first accent anywhere.
        later = (block for block in iter(partial(stream.read, _BLOCK), b"") if not block.isascii())
        sample = next(later, head) if head.isascii() and b"\0" not in head else head
        sample += stream.read(4)  # That accent may be only half inside the block.
        encoding = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
        start = head[:4096].decode(encoding, "replace")
        if len(_NOT_TEXT.findall(start)) > len(start) / 5:
            raise UnreadableFile(path, "it is binary, or in an encoding other than UTF-8, UTF-16 and Windows-1252")
        stream.seek(0)
        with io.TextIOWrapper(stream, encoding, "replace", newline="") as text:
            yield text


@contextmanager
def _open_bytes(path: FilePath, limit: float) -> Iterator[IO[bytes]]:
    """The file's bytes, unpacked, as a stream that can seek even if the file is a pipe."""
    try:
        with Path(path).open("rb") as file:
            stream = file if file.seekable() else io.BytesIO(file.read())
            packed = stream.read(2) == b"\x1f\x8b"
            if stream.seek(0, io.SEEK_END) > limit:
                raise too_large(path, limit)
            stream.seek(0)
            yield io.BufferedReader(_Unpacker(path, stream, limit), _BLOCK) if packed else stream
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise UnreadableFile(path, "its gzip data is cut short or damaged") from error
    except OSError as error:
        raise UnreadableFile(path, (error.strerror or str(error)).lower()) from error


class _Unpacker(gzip.GzipFile):
    """Stops at a limit, and where a file unpacks to far more than any real text does."""

    def __init__(self, path: FilePath, packed: IO[bytes], limit: float) -> None:
        super().__init__(fileobj=packed)
        self.path, self.packed, self.limit = path, packed, limit

    def read(self, size: int | None = -1) -> bytes:
        """At most a block. The `BufferedReader` around this asks again."""
        block = super().read(size if size and size > 0 else _BLOCK)
        if self.tell() > (limit := min(self.limit, max(MAX_TEXT, self.packed.tell() * MAX_RATIO))):
            raise too_large(self.path, limit, "unpacked, it")
        return block
