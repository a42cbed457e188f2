"""A BERT or RoBERTa checkpoint as an ONNX graph of fused operators, quantised, without PyTorch.

The graph takes one sequence. Activations are quantised as it runs, so a batch would make results depend on each other.
"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

FUSED = "com.microsoft"
# Without VNNI, x86 adds pairs of 8-bit products in 16 bits, which weights of 7 bits cannot overflow.
WEIGHT_LIMIT = 63


class _Builder:
    def __init__(self, weights: Mapping[str, np.ndarray], epsilon: float, quantised: bool) -> None:
        self.weights, self.epsilon, self.quantised = weights, epsilon, quantised
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def linear(self, x: str, name: str, exact: bool = False) -> str:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        if exact or not self.quantised:
            return self.node("Add", self.node("MatMul", x, weight.T), bias)
        levels, scales = _quantise(weight, WEIGHT_LIMIT)
        return self.node("DynamicQuantizeMatMul", x, levels.T, scales, "", bias, domain=FUSED)

    def add_and_norm(self, x: str, skip: str, name: str) -> str:
        scale, shift = self.weights[f"{name}.LayerNorm.weight"], self.weights[f"{name}.LayerNorm.bias"]
        return self.node("SkipLayerNormalization", x, skip, scale, shift, domain=FUSED, epsilon=self.epsilon)

    def embed(self, ids: str, name: str) -> str:
        table = self.weights[f"embeddings.{name}_embeddings.weight"]
        if name != "word" or not self.quantised:
            return self.node("Gather", table, ids)
        levels, scales = _quantise(table, 127)
        rows = self.node("Cast", self.node("Gather", levels, ids), to=TensorProto.FLOAT)
        return self.node("Mul", rows, self.node("Gather", scales[:, None], ids))


def _quantise(matrix: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-8) / limit
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


def write_graph(
    weights: Mapping[str, np.ndarray], config: Mapping[str, Any], head: str, quantised: bool, path: Path
) -> None:
    """`head` is `score` for a cross-encoder's logit, `span` for start and end logits, or `states` for the vectors."""
    g = _Builder(weights, config["layer_norm_eps"], quantised)
    placed = g.node("Add", g.embed("positions", "position"), g.embed("types", "token_type"))
    x = g.add_and_norm(g.embed("ids", "word"), placed, "embeddings")
    # A reader's last layer is spent on finding answers, and says less about reference than the one before it.
    for number in range(config["num_hidden_layers"] - (head == "states")):
        layer, seen = f"encoder.layer.{number}", x
        if head == "score" and number == config["num_hidden_layers"] - 1:
            x = g.node("Gather", x, np.array([0]), axis=1)  # Only the first token's vector is read.
        query = g.linear(x, f"{layer}.attention.self.query")
        key, value = (g.linear(seen, f"{layer}.attention.self.{part}") for part in ("key", "value"))
        mixed = g.node("MultiHeadAttention", query, key, value, domain=FUSED, num_heads=config["num_attention_heads"])
        x = g.add_and_norm(g.linear(mixed, f"{layer}.attention.output.dense"), x, f"{layer}.attention.output")
        inner = g.node("Gelu", g.linear(x, f"{layer}.intermediate.dense"), domain=FUSED)
        x = g.add_and_norm(g.linear(inner, f"{layer}.output.dense"), x, f"{layer}.output")
    if head == "score":
        x = g.linear(g.node("Tanh", g.linear(x, "pooler.dense", exact=True)), "classifier", exact=True)
    elif head == "span":
        x = g.linear(x, "qa_outputs", exact=True)
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, [1, "n"]) for name in ("ids", "types", "positions")
    ]
    graph = helper.make_graph(
        g.nodes, head, inputs, [helper.make_tensor_value_info(x, TensorProto.FLOAT, None)], g.constants
    )
    model = helper.make_model(
        graph, opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)], ir_version=9
    )
    onnx.save(model, path, save_as_external_data=True, location="weights.bin")
