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
GRAPH_VERSION = 1
"""Raise it when `graph.py` changes, so that cached graphs are built again."""


@dataclass(frozen=True, slots=True)
class Model:
    repository: str
    revision: str
    head: Literal["score", "span", "states"]
    adapter: Path | None = None
    quantised: bool = True

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]


RANKER = Model(
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "score",
    ADAPTERS / "ranker.safetensors",
)
SMALL_READER = Model(
    "deepset/tinyroberta-squad2",
    "12b287c9df677e28b07f0a023850dba68c997dbf",
    "span",
    ADAPTERS / "small-reader.safetensors",
)
LARGE_READER = Model(
    "deepset/roberta-base-squad2",
    "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4",
    "span",
    ADAPTERS / "large-reader.safetensors",
)


def source_file(model: Model, name: str) -> Path:
    """One of a checkpoint's files: from a folder that the user filled, else through the Hugging Face cache."""
    if name == "tokenizer.json" and model.repository == LARGE_READER.repository:
        model = SMALL_READER  # The two have one vocabulary, and only this one comes with it as one file.
    by_hand = cache_folder() / "sources" / model.name
    if (by_hand / name).is_file():
        return by_hand / name
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(model.repository, name, revision=model.revision))
    except Exception as error:  # The hub's errors and its HTTP client's share no base class.
        raise AnaphoraError(
            f"Cannot fetch {model.repository} ({type(error).__name__}). Connect once, or put the .json and "
            f".safetensors files of https://huggingface.co/{model.repository} in {by_hand}."
        ) from error


def source_folder(model: Model) -> Path:
    """Where the checkpoint is, for `transformers` to load."""
    source_file(model, "config.json")
    source_file(model, "tokenizer.json")
    return source_file(model, "model.safetensors").parent


def converted(model: Model) -> Path:
    """A folder with the model's `model.onnx`, `config.json` and `tokenizer.json`."""

    def build(folder: Path) -> None:
        from qa.neural.graph import write_graph

        for name in ("config.json", "tokenizer.json"):
            shutil.copyfile(source_file(model, name), folder / name)
        config = json.loads((folder / "config.json").read_bytes())
        write_graph(_weights(model), config, model.head, model.quantised, folder / "model.onnx")

    recipe = zlib.crc32(
        f"{GRAPH_VERSION} {model.revision}".encode() + (model.adapter.read_bytes() if model.adapter else b"")
    )
    return cached(f"{model.name}-{model.head}-{'int8' if model.quantised else 'float32'}-{recipe:08x}", build)


def _weights(model: Model) -> dict[str, np.ndarray]:
    from safetensors.numpy import load_file

    found, adapter = load_file(source_file(model, "model.safetensors")), model.adapter
    weights = {name.removeprefix("bert.").removeprefix("roberta."): value for name, value in found.items()}
    factors = {name: value.astype(np.float32) for name, value in load_file(adapter).items()} if adapter else {}
    for layer in {name.rpartition(".")[0] for name in factors}:
        weights[f"{layer}.weight"] = weights[f"{layer}.weight"] + factors[f"{layer}.up"] @ factors[f"{layer}.down"]
    return weights
