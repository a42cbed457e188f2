"""The encoder that `coref`'s contextual resolver reads through."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np

    from qa.neural.runtime import Transformer


@dataclass(frozen=True, slots=True)
class TinyRoberta:
    transformer: Transformer

    def encode(self, text: str) -> tuple[np.ndarray, list[tuple[int, int]]]:
        pieces = self.transformer.pieces(text)
        return self.transformer.run(pieces)[1:-1], pieces.offsets[1:-1]


def load_encoder(adapter: Path | None = None) -> TinyRoberta:
    """Plain `tinyroberta-squad2`, whatever the reader is, with the resolver's own adapter if it has one."""
    from qa.neural.models import SMALL_READER
    from qa.neural.runtime import start_loading

    return TinyRoberta(start_loading(replace(SMALL_READER, head="states", adapter=adapter)).result())
