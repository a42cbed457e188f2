"""The pretrained models: fetched once, merged with our adapters, converted and cached."""

from __future__ import annotations

import json
import shutil
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from coref.cache import cache_folder, cached
from coref.errors import AnaphoraError

ADAPTERS = Path(__file__).with_name("adapters")
FILES = ("config.json", "tokenizer.json", "model.safetensors")
GRAPH_VERSION = 1
"""Raise it when `graph.py` changes, so that cached graphs are built again."""


@dataclass(frozen=True, slots=True)
class Model:
    repository: str
    revision: str
    head: Literal["score", "span", "states"]
    adapter: Path | None = None

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]


RANKER = Model("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a", "score")
SMALL_READER = Model("deepset/tinyroberta-squad2", "12b287c9df677e28b07f0a023850dba68c997dbf", "span")
LARGE_READER = Model("deepset/roberta-base-squad2", "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4", "span")


def source_folder(model: Model) -> Path:
    """Where the checkpoint is: a folder that the user filled, else the Hugging Face cache, which fetches it once."""
    by_hand = cache_folder() / "sources" / model.name
    if all((by_hand / name).is_file() for name in FILES):
        return by_hand
    from huggingface_hub import hf_hub_download

    try:
        paths = [hf_hub_download(model.repository, name, revision=model.revision) for name in FILES]
    except Exception as error:  # The hub's errors and its HTTP client's share no base class.
        raise AnaphoraError(
            f"Cannot fetch {model.repository} ({type(error).__name__}). Connect once, or put {', '.join(FILES)} "
            f"from https://huggingface.co/{model.repository} in {by_hand}."
        ) from error
    return Path(paths[0]).parent


def converted(model: Model, quantised: bool) -> Path:
    """A folder with the model's `model.onnx`, `config.json` and `tokenizer.json`."""

    def build(folder: Path) -> None:
        from qa.neural.graph import write_graph

        source = source_folder(model)
        for name in FILES[:2]:
            shutil.copyfile(source / name, folder / name)
        config = json.loads((source / "config.json").read_bytes())
        write_graph(_weights(source, model.adapter), config, model.head, quantised, folder / "model.onnx")

    recipe = zlib.crc32(
        f"{GRAPH_VERSION} {model.revision}".encode() + (model.adapter.read_bytes() if model.adapter else b"")
    )
    return cached(f"{model.name}-{model.head}-{'int8' if quantised else 'float32'}-{recipe:08x}", build)


def _weights(source: Path, adapter: Path | None) -> dict[str, np.ndarray]:
    from safetensors.numpy import load_file

    found = load_file(source / "model.safetensors")
    weights = {name.removeprefix("bert.").removeprefix("roberta."): value for name, value in found.items()}
    factors = {name: value.astype(np.float32) for name, value in load_file(adapter).items()} if adapter else {}
    for layer in {name.rpartition(".")[0] for name in factors}:
        weights[f"{layer}.weight"] = weights[f"{layer}.weight"] + factors[f"{layer}.up"] @ factors[f"{layer}.down"]
    return weights
