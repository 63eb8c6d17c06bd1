"""The mean of several epochs' weights (Izmailov et al., 2018)."""

from collections.abc import Sequence
from pathlib import Path

import safetensors.torch
import torch
from thinc.api import Model
from torch import Tensor

from spacy_ssa.core.atomic import atomic_write
from spacy_ssa.model.shim import TorchShim


def save_weights(model: Model, file: Path) -> None:
    weights = {name: weight.detach().cpu().contiguous() for name, weight in _learned(model).items()}
    with atomic_write(file) as draft:
        safetensors.torch.save_file(weights, draft)


@torch.no_grad()
def load_mean(model: Model, files: Sequence[Path]) -> None:
    """One file at a time, as a large encoder's do not all fit in memory."""
    weights = _learned(model)
    for count, file in enumerate(files, 1):
        for name, saved in safetensors.torch.load_file(file).items():
            weights[name].lerp_(saved.to(weights[name]), 1 / count)


def _learned(model: Model) -> dict[str, Tensor]:
    shims = (shim for layer in model.walk() for shim in layer.shims if isinstance(shim, TorchShim))
    return {
        f"{place}/{name}": weight
        for place, shim in enumerate(shims)
        for name, weight in shim.module.named_parameters()
        if weight.requires_grad
    }
