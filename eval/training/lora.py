"""Low-rank adapters (Hu et al., 2021) on a `transformers` model, saved as `qa.neural.models` merges them."""

from __future__ import annotations

from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import nn


class LowRank(nn.Module):
    """A frozen linear layer plus `up @ down`, which starts at nothing."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))
        self.strength = 1.0

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.frozen(x) + self.strength * (x @ self.down.T @ self.up.T)


def adapt(model: nn.Module, rank: int) -> list[nn.Parameter]:
    """Freeze the model, put an adapter on each linear layer of its encoder, and return what is left to train."""
    model.requires_grad_(False)
    for name, layer in list(model.named_modules()):
        if isinstance(layer, nn.Linear) and "encoder.layer." in name:
            model.set_submodule(name, LowRank(layer, rank).to(layer.weight.device))
    return [parameter for parameter in model.parameters() if parameter.requires_grad]


def set_strength(model: nn.Module, strength: float) -> None:
    """Scale the adapters: 0 gives back the plain model."""
    for layer in model.modules():
        if isinstance(layer, LowRank):
            layer.strength = strength


def save_adapter(model: nn.Module, path: Path) -> None:
    tensors: dict[str, torch.Tensor] = {}
    for name, layer in model.named_modules():
        if isinstance(layer, LowRank):
            stem = name[name.index("encoder.layer.") :]
            tensors |= {f"{stem}.down": layer.down, f"{stem}.up": layer.strength * layer.up}
    save_file({name: tensor.detach().half().cpu() for name, tensor in tensors.items()}, path)
