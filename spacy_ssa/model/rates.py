"""The learning rates at which a pipe's layers step, given the optimizer's."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

from thinc.api import Model, Optimizer, PyTorchShim

SPACYS_RATE = 1e-3
"""What `spacy init config` writes. With no warm-up, it undoes a trained model in a few steps."""
WARMUP_STEPS = 20
STOCK_RATE = 1e-4


@dataclass
class Rates:
    """Where the rate is spaCy's default, trained weights warm up, and get only half of it.

    stock_share: The share of the rate that a spacy-transformers encoder gets, if the user set one.
    factor: Scales the optimizer's rate. One of our schedules sets it before each update.
    """

    stock_share: float | None = None
    factor: float | None = None
    is_fine_tuning: bool = False
    n_updates: int = 0
    _unscaled: float | None = None

    @contextmanager
    def applied(self, sgd: Optimizer, *, stock: bool = False) -> Iterator[None]:
        """An inline stock encoder steps inside the pipe's own step, so this may be nested."""
        before, outer = sgd.learn_rate, self._unscaled
        rate = self._unscaled = before if outer is None else outer
        factor = self.factor
        if factor is None and self.is_fine_tuning and rate == SPACYS_RATE:
            factor = min(self.n_updates / WARMUP_STEPS, 1) / 2
        if stock:
            rate = min(rate, STOCK_RATE) if self.stock_share is None else rate * self.stock_share
        sgd.learn_rate = rate * (1 if factor is None else factor)
        try:
            yield
        finally:
            sgd.learn_rate, self._unscaled = before, outer

    def govern(self, models: Iterable[Model]) -> None:
        """Set the rate of these models' stock encoders, even where another pipe steps them."""
        for shim in (shim for model in models for layer in model.walk() for shim in layer.shims):
            if isinstance(shim, PyTorchShim):
                vars(shim)["finish_update"] = partial(self._step_stock, shim)

    def _step_stock(self, shim: PyTorchShim, sgd: Optimizer) -> None:
        with self.applied(sgd, stock=True):
            type(shim).finish_update(shim, sgd)
