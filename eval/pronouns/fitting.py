"""Fitting `coref.network` with PyTorch, alone or together with an adapter on the encoder. It needs no parser.

The examples have a row for each pronoun and a column for each of its options: `active` (the inputs that are on),
`present`, `credit` (the option is right), `via` (the row of the pronoun whose chance of being right it inherits, or -1)
`places` (its word piece) and `read`. `weight` is each row's in the loss. `sizes` cuts the rows and `pieces` into views.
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
PADDING, MASK = 1, 50264
"""RoBERTa's word pieces."""
READING = ("pronoun", "candidate", "match")


@dataclass(frozen=True, slots=True)
class Recipe:
    epochs: int
    views: int = 32
    """In a batch."""
    hidden: int = 128
    rate: float = 3e-3
    reading_rate: float = 1e-4
    """For the weights on the encoder's vectors, which at the full rate learn the texts by heart."""
    adapter_rate: float = 3e-4
    rank: int = 20
    layers: int = 5
    """How many of the encoder's are used. The `Encoder` stops before tinyroberta's last, which is spent on SQuAD."""
    masking: float = 0.0
    """The share of word pieces that are hidden."""
    decay: float = 0.1
    dropout: float = 0.3
    input_dropout: float = 0.1
    vector_dropout: float = 0.2
    blind: float = 0.0
    """The share of pronouns that are shown no features, so that the encoder learns the easy cases too."""
    teaching: float = 2.0
    """The weight of a teacher's probabilities in the loss."""
    seed: int = 0


TEACHER = Recipe(epochs=4, layers=20, blind=0.5)
CONTEXTUAL = Recipe(epochs=24, adapter_rate=8e-4, masking=0.1, blind=0.3)
LEARNED = Recipe(epochs=16, rate=5e-3)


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
        pieces = nn.utils.rnn.pad_sequence(
            [self.pieces[view] for view in views], batch_first=True, padding_value=PADDING
        )
        via = torch.where(batch["via"] < 0, -1, batch["via"] + first[:, None])
        return batch | {"via": via, "pieces": pieces, "places": batch["places"] + view[:, None] * pieces.shape[1]}


class Model(nn.Module):
    def __init__(self, examples: Examples, recipe: Recipe, encoder: nn.Module | None) -> None:
        super().__init__()
        self.recipe, self.encoder, hidden = recipe, encoder, recipe.hidden
        shapes: dict[str, tuple[int, ...]] = {"inputs": (examples.inputs, hidden), "hidden": (hidden, hidden)}
        shapes |= dict.fromkeys(("bias", "output", "shortcut"), (hidden,))
        self.weights = nn.ParameterDict({name: torch.randn(shape) / shape[0] ** 0.5 for name, shape in shapes.items()})
        if encoder:
            sample = examples.batch(torch.randperm(len(examples))[:128].tolist())
            with torch.no_grad():
                vectors = self._vectors(encoder, sample)[sample["read"]]
            self.weights.update({name: torch.zeros(vectors.shape[1], hidden) for name in READING})
            self.weights.update({"centre": vectors.mean(0), "scale": 1 / vectors.std(0)})

    def forward(self, batch: Batch) -> torch.Tensor:
        """The probability of each option."""
        active, recipe = batch["active"].long(), self.recipe
        on = self._drop(torch.ones_like(active, dtype=torch.float32), recipe.input_dropout)
        context = 0
        if self.encoder:
            centre = self.weights["centre"]
            vectors = centre + self._drop(self._vectors(self.encoder, batch) - centre, recipe.vector_dropout)
            context = network.read_vectors(self.weights, vectors, batch["read"])
            on = on * (torch.rand_like(on[:, :1, :1]) >= recipe.blind * self.training)
        inputs = on.new_zeros(*active.shape[:2], len(self.weights["inputs"])).scatter_(2, active, on)
        scores = network.score(self.weights, inputs, context, lambda x: self._drop(x, recipe.dropout))
        return scores.masked_fill(~batch["present"], -1e4).softmax(1)

    def _drop(self, x: torch.Tensor, share: float) -> torch.Tensor:
        return functional.dropout(x, share, self.training)

    def _vectors(self, encoder: nn.Module, batch: Batch) -> torch.Tensor:
        pieces = batch["pieces"]
        hidden = torch.rand(pieces.shape, device=pieces.device) < self.recipe.masking * self.training
        with torch.autocast(pieces.device.type, torch.bfloat16, enabled=pieces.is_cuda):
            states = encoder(pieces.masked_fill(hidden, MASK), attention_mask=pieces != PADDING).last_hidden_state
        return functional.embedding(batch["places"], states.float().flatten(0, 1))


def chance_of_right(chances: torch.Tensor, batch: Batch) -> torch.Tensor:
    """For each pronoun, summed over its options and the chains of pronouns behind them."""
    right = direct = (chances * batch["credit"]).sum(1)
    onward, rows = chances * (batch["via"] >= 0), batch["via"].clamp(0).flatten()
    for _ in range(LONGEST_CHAIN):
        right = direct + (onward * right.gather(0, rows).view_as(onward)).sum(1)
    return right


def fit(arrays: Mapping[str, np.ndarray], recipe: Recipe, checkpoint: Path | None = None) -> Model:
    """Maximise the likelihood of a right antecedent. With the encoder's checkpoint, train an adapter too."""
    torch.manual_seed(recipe.seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    examples, encoder, groups = Examples(arrays, device), None, []
    if checkpoint:
        from transformers import AutoModel

        encoder = AutoModel.from_pretrained(checkpoint, add_pooling_layer=False, dtype=torch.float32).to(device)
        del encoder.encoder.layer[recipe.layers :]
        groups.append({"params": adapt(encoder, recipe.rank), "lr": recipe.adapter_rate, "weight_decay": 0.01})
    model = Model(examples, recipe, encoder).to(device).train()
    for name, weight in model.weights.items():
        if weight.requires_grad_(name not in ("centre", "scale")).requires_grad:
            rate = recipe.reading_rate if name in READING else recipe.rate
            groups.append({"params": [weight], "lr": rate, "weight_decay": recipe.decay})
    optimiser = torch.optim.AdamW(groups, fused=True)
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
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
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


def fit_both(arrays: Mapping[str, np.ndarray], teacher: Path, checkpoint: Path, folder: Path) -> None:
    """Both trained resolvers. A far larger encoder goes first, and teaches them the pronouns that nobody annotated."""
    taught = {**arrays, "taught": predict(fit(arrays, TEACHER, teacher), arrays)}
    save(fit(taught, CONTEXTUAL, checkpoint), folder, "contextual")
    save(fit(taught, LEARNED), folder, "learned")
