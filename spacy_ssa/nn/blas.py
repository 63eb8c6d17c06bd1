"""Linear layers on NumPy's OpenBLAS, which on AMD processors beats the MKL inside torch."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import torch
from threadpoolctl import ThreadpoolController
from torch import Tensor
from torch.overrides import TorchFunctionMode


@contextmanager
def fastest_linear() -> Iterator[None]:
    """Only on one thread: the pools of two libraries would spin on each other's cores."""
    if torch.get_num_threads() == 1 and _openblas_is_faster() and _openblas_threads() == 1:
        with OnNumpy():
            yield
    else:
        yield


def limit_openblas() -> Any:
    """A context manager that holds NumPy to one thread."""
    return _openblas().limit(limits=1)


class OnNumpy(TorchFunctionMode):
    """Takes over the linear layers that run inside it, whose inputs must be matrices."""

    def __torch_function__(
        self, func: Callable, types: Any, args: Sequence[Any] = (), kwargs: Any = None
    ) -> Any:
        is_plain = func is torch.nn.functional.linear and len(args) == 3 and args[2] is not None
        if is_plain and args[0].is_cpu and not torch.is_autocast_enabled("cpu"):
            return _Linear.apply(*args)
        return func(*args, **(kwargs or {}))


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        context.save_for_backward(inputs, weight)
        return _product(inputs, weight.T).add_(bias)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        (d_outputs,), (inputs, weight) = gradients, context.saved_tensors
        of_inputs, of_weight, of_bias = context.needs_input_grad
        return (
            _product(d_outputs, weight) if of_inputs else None,
            _product(d_outputs.T, inputs) if of_weight else None,
            d_outputs.sum(0) if of_bias else None,
        )


def _product(left: Tensor, right: Tensor) -> Tensor:
    return torch.from_numpy(left.detach().numpy() @ right.detach().numpy())


@cache
def _openblas() -> ThreadpoolController:
    return ThreadpoolController().select(internal_api="openblas")


def _openblas_threads() -> int:
    return max((library.num_threads for library in _openblas().lib_controllers), default=0)


@cache
def _openblas_is_faster() -> bool:
    name = torch.cpu.get_capabilities().get("cpu_name", "")
    return torch.backends.mkl.is_available() and "AMD" in name
