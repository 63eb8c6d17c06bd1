"""Batches of similar length, which waste little on padding."""

from collections.abc import Sequence

FEWEST_TOKENS = 96
"""Each batch reads all the weights once, so a smaller one is not worth a core of its own."""
AMPLE_TOKENS = 512
"""From this size on, that reading hardly counts."""
GPU_BATCH = 2**15
"""A GPU has no cache to fall out of, and idles between small batches."""


def length_batches(lengths: Sequence[float], budget: int) -> list[list[int]]:
    """All indices, shortest first, in batches whose padded size is within the budget.

    An item that is over the budget by itself gets a batch of its own.
    """
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[index] > budget:
            batches.append([])
        batches[-1].append(index)
    return batches


def shared_batches(lengths: Sequence[int], n_cores: int, budget: int) -> list[list[int]]:
    """Batches within the budget, longest items first, on which the cores finish about together."""
    total = sum(lengths)
    n_rounds = min(max(total // (n_cores * AMPLE_TOKENS), 1), 6) if n_cores > 1 else 1
    n_shares = max(min(n_rounds * n_cores, total // FEWEST_TOKENS), 1)
    shares: list[list[int]] = [[] for _ in range(n_shares)]
    done = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        shares[done * n_shares // total].append(index)
        done += lengths[index]
    return [
        [share[place] for place in batch]
        for share in shares
        for batch in length_batches([lengths[index] for index in share], budget)
    ][::-1]
