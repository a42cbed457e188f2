"""Running a converted model. Each sequence runs alone on one core, and several run side by side."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

import numpy as np
from tokenizers import Tokenizer

from qa.neural.models import Model, converted

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Read when the library loads.

import onnxruntime

WORKERS = ThreadPoolExecutor(min(os.cpu_count() or 1, 8), "encoder")
GPU = "CUDAExecutionProvider"


class Transformer:
    def __init__(self, model: Model, quantised: bool) -> None:
        on_gpu = GPU in onnxruntime.get_available_providers()
        folder = converted(model, quantised and not on_gpu)  # The int8 operators run on the CPU alone.
        config = json.loads((folder / "config.json").read_bytes())
        self._first_position = config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a document is text.
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # It is built fused.
        providers = [GPU] * on_gpu + ["CPUExecutionProvider"]
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, providers=providers)

    def run(self, ids: Sequence[int], types: Sequence[int] | None = None) -> np.ndarray:
        """The head's output, a row for each token."""
        columns = {
            "ids": ids,
            "types": types or [0] * len(ids),
            "positions": np.arange(len(ids)) + self._first_position,
        }
        return self._session.run(None, {name: np.array([values], np.int64) for name, values in columns.items()})[0][0]


@cache
def start_loading(model: Model, quantised: bool = True) -> Future[Transformer]:
    return WORKERS.submit(Transformer, model, quantised)
