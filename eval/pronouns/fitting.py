"""Fitting `coref.network` with PyTorch, alone or together with an adapter on the encoder. It needs no parser.

The examples have a row for each pronoun and a column for each of its options: `active` (the inputs that are on),
`present`, `credit` (the option is right), `via` (the row of the pronoun whose chance of being right it inherits, or -1)
and `places` (its word piece). `weight` is each row's in the loss. `sizes` cuts the rows and `pieces` into views.
`taught`, if it is there, holds a stronger model's probabilities.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import nn
from torch.nn import functional

from coref import network
from eval.training.lora import adapt, save_adapter

Batch = dict[str, torch.Tensor]
LONGEST_CHAIN = 5


@dataclass(frozen=True, slots=True)
class Recipe:
    epochs: int = 8
    views: int = 32
    """In a batch."""
    rate: float = 3e-3
    decay: float = 0.1
    hidden: int = 96
    dropout: float = 0.3
    input_dropout: float = 0.1
    adapter_rate: float = 5e-4
    rank: int = 20
    match: int = 256
    teaching: float = 0.5
    """The weight of a teacher's probabilities in the loss."""
    seed: int = 0


LEARNED = Recipe()
CONTEXTUAL = Recipe(epochs=6, views=16, rate=1e-3, hidden=128)


class Examples:
    def __init__(self, arrays: Mapping[str, np.ndarray], device: str) -> None:
        self.inputs, self.device = int(arrays["inputs"]), device
        rows, lengths = arrays["sizes"].T.tolist()
        names = arrays.keys() - {"inputs", "sizes", "pieces"}
        self.parts = {name: torch.from_numpy(arrays[name]).to(device).split(rows) for name in names}
        self.pieces = torch.from_numpy(arrays["pieces"]).long().to(device).split(lengths)

    def __len__(self) -> int:
        return len(self.pieces)

    def batch(self, views: list[int]) -> Batch:
        batch = {name: torch.cat([parts[view] for view in views]) for name, parts in self.parts.items()}
        rows = np.array([len(self.parts["weight"][view]) for view in views])
        view, first = torch.tensor(
            np.stack([np.arange(len(rows)), rows.cumsum() - rows]).repeat(rows, 1), device=self.device
        )
        pieces = nn.utils.rnn.pad_sequence([self.pieces[view] for view in views], batch_first=True, padding_value=1)
        via = torch.where(batch["via"] < 0, -1, batch["via"] + first[:, None])
        return batch | {"via": via, "pieces": pieces, "places": batch["places"] + view[:, None] * pieces.shape[1]}


class Model(nn.Module):
    def __init__(self, inputs: int, recipe: Recipe, encoder: nn.Module | None) -> None:
        super().__init__()
        self.recipe, self.encoder, hidden = recipe, encoder, recipe.hidden
        shapes = {"inputs": (inputs, hidden), "hidden": (hidden, hidden), "bias": (hidden,)}
        shapes |= {"output": (hidden,), "shortcut": (hidden,)}
        if encoder:
            projection = (encoder.config.hidden_size, hidden + recipe.match)
            shapes |= {"pronoun": projection, "candidate": projection, "match": (recipe.match, hidden)}
        self.weights = nn.ParameterDict({name: torch.randn(shape) / shape[0] ** 0.5 for name, shape in shapes.items()})

    def forward(self, batch: Batch) -> torch.Tensor:
        """The probability of each option."""
        present, recipe = batch["present"], self.recipe
        active = batch["active"][present].long()
        on = functional.dropout(torch.ones(active.shape, device=active.device), recipe.input_dropout, self.training)
        inputs = on.new_zeros(len(active), len(self.weights["inputs"])).scatter_(1, active, on)
        context = self._read(batch) if self.encoder else 0
        scores = network.score(
            self.weights, inputs, context, lambda x: functional.dropout(x, recipe.dropout, self.training)
        )
        return scores.new_full(present.shape, -1e4).masked_scatter(present, scores).softmax(1)

    def _read(self, batch: Batch) -> torch.Tensor:
        pieces, places, present = batch["pieces"], batch["places"], batch["present"]
        with torch.autocast(pieces.device.type, torch.bfloat16, enabled=pieces.is_cuda):
            vectors = self.encoder(pieces, attention_mask=pieces != 1).last_hidden_state.float()
        # Place 0 stands for a word outside the view.
        vectors = functional.pad(functional.dropout(vectors[:, 1:], 0.1, self.training), (0, 0, 1, 0)).flatten(0, 1)
        return network.read_vectors(self.weights, vectors, places[:, -1:].expand_as(places)[present], places[present])


def chance_of_right(chances: torch.Tensor, batch: Batch) -> torch.Tensor:
    """For each pronoun, summed over its options and the chains of pronouns behind them."""
    right = direct = (chances * batch["credit"]).sum(1)
    for _ in range(LONGEST_CHAIN):
        right = direct + (chances * right[batch["via"]] * (batch["via"] >= 0)).sum(1)
    return right


def fit(arrays: Mapping[str, np.ndarray], recipe: Recipe, checkpoint: Path | None = None) -> Model:
    """Maximise the likelihood of a right antecedent. With the encoder's checkpoint, train an adapter too."""
    torch.manual_seed(recipe.seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    examples, encoder, groups = Examples(arrays, device), None, []
    if checkpoint:
        from transformers import AutoModel

        encoder = AutoModel.from_pretrained(checkpoint, add_pooling_layer=False, dtype=torch.float32)
        groups.append({"params": adapt(encoder, recipe.rank), "lr": recipe.adapter_rate, "weight_decay": 0.01})
    model = Model(examples.inputs, recipe, encoder).to(device).train()
    groups.append({"params": list(model.weights.values()), "lr": recipe.rate, "weight_decay": recipe.decay})
    optimiser = torch.optim.AdamW(groups)
    batches = [
        views.tolist() for _ in range(recipe.epochs) for views in torch.randperm(len(examples)).split(recipe.views)
    ]
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min(20 * (step + 1) / len(batches), 1 - step / len(batches))
    )
    for views in batches:
        batch = examples.batch(views)
        chances = model(batch)
        loss = -(chance_of_right(chances, batch) + 1e-4).log() @ batch["weight"]
        if "taught" in batch:
            loss = loss - recipe.teaching * (batch["taught"] * (chances + 1e-6).log()).sum()
        optimiser.zero_grad()
        (loss / recipe.views).backward()
        nn.utils.clip_grad_norm_([weight for group in groups for weight in group["params"]], 1.0)
        optimiser.step()
        schedule.step()
    return model.eval()


@torch.no_grad()
def predict(model: Model, arrays: Mapping[str, np.ndarray]) -> np.ndarray:
    """The probability of each option of every pronoun, annotated or not."""
    examples = Examples(arrays, model.weights["bias"].device.type)
    batches = (examples.batch(views.tolist()) for views in torch.arange(len(examples)).split(model.recipe.views))
    return torch.cat([model(batch) for batch in batches]).cpu().numpy()


def save(model: Model, folder: Path, name: str) -> None:
    save_file(
        {key: weight.detach().half().cpu() for key, weight in model.weights.items()}, folder / f"{name}.safetensors"
    )
    if model.encoder:
        save_adapter(model.encoder, folder / f"{name}-adapter.safetensors")
