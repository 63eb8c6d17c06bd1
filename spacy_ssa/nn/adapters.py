"""Low-rank adapters (Hu et al., 2021): a small, trainable difference to a frozen transformer."""

from collections.abc import Mapping
from functools import partial

import torch
from torch import Tensor, nn


class Adapters(nn.Module):
    """Adds `up @ down` to the weight of each of a model's linear layers, from the outside."""

    def __init__(self, model: nn.Module, rank: int) -> None:
        super().__init__()
        self.down, self.up = nn.ParameterDict(), nn.ParameterDict()
        self._hooks = []
        for key, layer in _linear_layers(model).items():
            self.down[key] = torch.randn(rank, layer.in_features) / layer.in_features**0.5
            self.up[key] = torch.zeros(layer.out_features, rank)
            self._hooks.append(layer.register_forward_hook(partial(self._adapt, key)))

    def detach(self) -> None:
        for hook in self._hooks:
            hook.remove()

    def _adapt(self, key: str, _: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
        low = inputs[0].flatten(0, -2) @ self.down[key].mT
        return torch.addmm(output.flatten(0, -2), low, self.up[key].mT).view_as(output)


@torch.no_grad()
def merge_adapters(model: nn.Module, adapters: Mapping[str, Tensor]) -> None:
    """Add the state of some `Adapters` into the weights of a model that has none."""
    for key, layer in _linear_layers(model).items():
        up, down = (adapters[f"{side}.{key}"].to(layer.weight) for side in ("up", "down"))
        layer.weight += up @ down


def _linear_layers(model: nn.Module) -> dict[str, nn.Linear]:
    return {
        name.replace(".", "/"): layer
        for name, layer in model.named_modules()
        if isinstance(layer, nn.Linear)
    }
