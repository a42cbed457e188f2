"""Loading spaCy's `en_core_web_sm`, which is not on PyPI."""

from __future__ import annotations

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from coref.cache import cached
from coref.errors import AnaphoraError

if TYPE_CHECKING:
    from spacy.language import Language

MODEL = "en_core_web_sm"
VERSION = "3.8.0"


@cache
def parser_source() -> str | Path:
    """The model in `$QA_SPACY_MODEL`, else an installed one, else conda-forge's, fetched once."""
    return os.environ.get("QA_SPACY_MODEL") or (MODEL if find_spec(MODEL) else cached(f"{MODEL}-{VERSION}", _fetch))


@cache
def load_parser() -> Language:
    import spacy
    from thinc.api import NumpyOps

    source = parser_source()
    try:
        # Our own copy's tokeniser is spaCy's English one, which is built anyway and is slow to build twice.
        parser = spacy.load(source, exclude=["senter", "tokenizer"] if isinstance(source, Path) else ["senter"])
    except OSError as error:
        raise AnaphoraError(f"Cannot load a spaCy model from {source}: {error}") from error
    ops = NumpyOps(use_blis=False)  # NumPy's BLAS knows today's processors: it takes a quarter off a parse.
    for _, component in parser.pipeline:
        if model := getattr(component, "model", None):
            for layer in model.walk():
                layer.ops = ops
    return parser


def _fetch(folder: Path) -> None:
    import asyncio
    import shutil
    from concurrent.futures import ThreadPoolExecutor
    from tempfile import TemporaryDirectory

    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    async def download(scratch: Path) -> None:
        gateway = Gateway(cache_dir=scratch / "channel", show_progress=True)
        found = await gateway.query(["conda-forge"], ["noarch"], [f"spacy-model-{MODEL} =={VERSION}"], recursive=False)
        record = max((record for records in found for record in records), key=lambda record: record.build_number)
        await download_and_extract(Client(), record.url, scratch / "package", record.sha256)

    # A thread of its own, because the caller may be inside an event loop, as in a notebook.
    with TemporaryDirectory(dir=folder) as scratch, ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(asyncio.run, download(Path(scratch))).result()
        except Exception as error:  # rattler's exceptions share no base class.
            raise AnaphoraError(
                f"Cannot fetch {MODEL} from conda-forge ({type(error).__name__}). Connect once, or set "
                f"QA_SPACY_MODEL to a folder that holds {MODEL} {VERSION} (the one with config.cfg)."
            ) from error
        shutil.copytree(next(Path(scratch).rglob("config.cfg")).parent, folder, dirs_exist_ok=True)
