"""GELU on few sizes of input, so that memory stays level however long a process runs.

torch hands GELU to oneDNN, which keeps a kernel for every shape it meets. Those small, lasting
blocks land between a batch's large ones, and split up the heap until hundreds of MB lie unused.
"""

from collections.abc import Callable

import torch
from torch import Tensor, nn

STEP = 2**16


class InSteps(nn.Module):
    """Pads an activation's input to a multiple of `STEP` numbers. No result changes."""

    def __init__(self, activation: Callable[[Tensor], Tensor]) -> None:
        super().__init__()
        self.activation = activation

    def forward(self, inputs: Tensor) -> Tensor:
        if not inputs.is_cpu or torch.compiler.is_compiling():
            return self.activation(inputs)
        size = inputs.numel()
        padded = nn.functional.pad(inputs.flatten(), (0, -size % STEP))
        return self.activation(padded)[:size].view_as(inputs)


def step_gelus(model: nn.Module) -> None:
    """Change a Hugging Face model in place. The names of its weights stay."""
    from transformers.activations import GELUActivation, GELUTanh

    for name, module in list(model.named_modules()):
        if isinstance(module, GELUActivation | GELUTanh):
            model.set_submodule(name, InSteps(module))
