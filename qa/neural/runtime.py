"""Running a converted model. Each sequence runs alone on one core, and several run side by side."""

from __future__ import annotations

import json
import os
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from tokenizers import Encoding, Tokenizer

from qa.neural.models import Model, converted

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Read when the library loads.

import onnxruntime

WORKERS = ThreadPoolExecutor(min(os.cpu_count() or 1, 8), "encoder")
GPUS = [name for name in onnxruntime.get_available_providers() if name == "CUDAExecutionProvider"]
"""A GPU gets the graphs in full precision, as the int8 operators run only on the CPU."""


class Transformer:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self._first_position = config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(512)
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a document is text.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # It is built fused.
        providers = [*GPUS, "CPUExecutionProvider"]
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, providers=providers)

    def pieces(self, text: str, second: str | None = None) -> Encoding:
        """The word pieces of one text or a pair, cut at the model's limit."""
        return self.tokenizer.encode(text, second)

    def run(self, pieces: Encoding) -> np.ndarray:
        """The head's output, a row for each piece."""
        positions = np.arange(len(pieces)) + self._first_position
        columns = {"ids": pieces.ids, "types": pieces.type_ids, "positions": positions}
        return self._session.run(None, {name: np.array([values], np.int64) for name, values in columns.items()})[0][0]


@cache
def start_loading(model: Model) -> Future[Transformer]:
    """Fetch a model on this thread, where Ctrl-C can stop it, and load it on another."""
    return WORKERS.submit(Transformer, converted(replace(model, quantised=False) if GPUS else model))
