"""The commands that fit the neural presets."""

from __future__ import annotations

from pathlib import Path

from eval.training.examples import write_examples
from eval.training.fusion import fit_fusion, fit_retrieval, record_training
from eval.training.sets import DataArgument, training_questions


def retrieval(data: DataArgument) -> None:
    """Fit the scorer of retrieved sentences. Example: qa train retrieval DATA"""
    fit_retrieval(training_questions(data))


def examples(data: DataArgument, out: Path) -> None:
    """Write what the adapters are trained on. Example: qa train examples DATA examples/"""
    write_examples(data, out)


def fusion(data: DataArgument) -> None:
    """Fit the fusion and the confidence. Example: qa train fusion DATA"""
    fit_fusion(list(record_training(data)))
