"""Giving each core batches of its own.

That scales better than sharing one batch, and the Python of one batch overlaps the arithmetic of
another.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

import torch

from spacy_ssa.nn.blas import limit_openblas

Batch = TypeVar("Batch")
Result = TypeVar("Result")


def map_on_cores(work: Callable[[Batch], Result], batches: Sequence[Batch]) -> list[Result]:
    """Uses as many cores as torch would. Fewer batches than that get several each."""
    n_threads = torch.get_num_threads()
    n_workers = min(n_threads, len(batches))
    with limit_openblas():
        if n_workers <= 1:
            return [work(batch) for batch in batches]
        try:
            start = partial(_use_threads, n_threads // n_workers)
            with ThreadPoolExecutor(n_workers, initializer=start) as pool:
                return list(pool.map(work, batches))
        finally:
            # The workers' setting is also the default of every later thread.
            torch.set_num_threads(n_threads)


def _use_threads(n_threads: int) -> None:
    # On its first use in a thread, torch would overwrite the setting with the default.
    torch.get_num_threads()
    torch.set_num_threads(n_threads)
