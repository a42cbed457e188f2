"""Training the ranker's and the readers' adapters on the examples that `qa train examples` writes.

This needs PyTorch and little else, so that it runs alone on a machine with a GPU: `python -m eval.training.adapters`.
"""

from __future__ import annotations

import gzip
import json
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
import typer
from torch import Tensor
from transformers import (
    AutoConfig,
    AutoModelForQuestionAnswering,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    get_linear_schedule_with_warmup,
)

from eval.training.lora import adapt, save_adapter, set_strength

Example = dict[str, Any]
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
NEVER = -1e4
"""The logit of what may not be chosen."""


def run(model: Any, tokenizer: Any, pairs: Sequence[tuple[str, str]]) -> tuple[Any, Any]:
    pieces = tokenizer(list(pairs), padding=True, truncation=True, max_length=448, pad_to_multiple_of=32)
    inputs = {name: torch.tensor(values, device=DEVICE) for name, values in pieces.items()}
    with torch.autocast(DEVICE, torch.bfloat16):
        return pieces, model(**inputs)


def surprise(logits: Tensor, merit: Tensor) -> Tensor:
    """Less the log of the expected merit of a choice among the logits and "none", which is right if nothing else is."""
    none = torch.zeros_like(logits[..., :1])
    merit = torch.cat([merit, merit.sum(-1, keepdim=True) == 0], -1)
    return -(torch.cat([logits, none], -1).log_softmax(-1) + merit.clamp(min=1e-30).log()).logsumexp(-1)


def ranker_loss(model: Any, tokenizer: Any, batch: Sequence[Example]) -> Tensor:
    """Choose the sentence that answers, and none once those that answer are taken away."""
    _, output = run(model, tokenizer, [(one["question"], text) for one in batch for text in one["texts"]])
    logits = output.logits[:, 0].float().split([len(one["texts"]) for one in batch])
    logits = torch.nn.utils.rnn.pad_sequence(logits, True, NEVER)
    merit = torch.nn.utils.rnn.pad_sequence([torch.tensor(one["merit"]) for one in batch], True).to(DEVICE)
    return (surprise(logits, merit) + 0.3 * surprise(logits.masked_fill(merit > 0, NEVER), 0 * merit)).mean()


def reader_loss(model: Any, tokenizer: Any, batch: Sequence[Example]) -> Tensor:
    """Choose the answer's ends within each window, and across a question's windows (Clark and Gardner, 2018)."""
    windows = [window for one in batch for window in one["windows"]]
    pieces, output = run(model, tokenizer, [(window["question"], window["text"]) for window in windows])
    logits = torch.stack([output.start_logits, output.end_logits]).float()
    allowed, merit = torch.zeros(logits.shape[1:], dtype=torch.bool), torch.zeros(logits.shape)
    for row, window in enumerate(windows):
        first = pieces.char_to_token(row, window["start"], 1) or 1
        allowed[row, first : sum(pieces["attention_mask"][row]) - 1] = True
        for start, end in window["answers"]:
            ends = pieces.char_to_token(row, start, 1), pieces.char_to_token(row, end - 1, 1)
            if None not in ends:
                merit[0, row, ends[0]] = merit[1, row, ends[1]] = 1
    logits, merit = (logits - logits[..., :1]).masked_fill(~allowed.to(DEVICE), NEVER), merit.to(DEVICE)
    alone = surprise(logits, merit) @ torch.tensor([window["weight"] for window in windows], device=DEVICE)
    sizes = [len(one["windows"]) for one in batch]
    groups = zip(logits.split(sizes, 1), merit.split(sizes, 1), strict=True)
    together = sum(surprise(ours.flatten(1), right.flatten(1)) for ours, right in groups)
    return (alone + together).mean() / len(batch)


def train(
    checkpoint: Path,
    examples: Path,
    out: Path,
    rank: int = 16,
    epochs: int = 2,
    rate: float = 3e-4,
    strength: float = 1.0,
) -> None:
    """Train the adapter of a ranker or a reader, which the checkpoint's architecture tells apart."""
    torch.manual_seed(0)
    reads = "QuestionAnswering" in AutoConfig.from_pretrained(checkpoint).architectures[0]
    architecture = AutoModelForQuestionAnswering if reads else AutoModelForSequenceClassification
    loss: Callable[[Any, Any, Sequence[Example]], Tensor] = reader_loss if reads else ranker_loss
    model = architecture.from_pretrained(checkpoint, dtype=torch.float32).to(DEVICE).train()
    tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    rows = [json.loads(line) for line in gzip.decompress(examples.read_bytes()).splitlines()]
    rows = [row for epoch in range(epochs) for row in random.Random(epoch).sample(rows, len(rows))]
    batches = [rows[start : start + 16] for start in range(0, len(rows), 16)]
    parameters = adapt(model, rank)
    optimiser = torch.optim.AdamW(parameters, rate, fused=DEVICE == "cuda")
    schedule = get_linear_schedule_with_warmup(optimiser, len(batches) // 10, len(batches))
    with typer.progressbar(batches, label="Training") as shown:
        for batch in shown:
            loss(model, tokenizer, batch).backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
    set_strength(model, strength)
    save_adapter(model, out)


if __name__ == "__main__":
    typer.run(train)
