"""Batches of similar length, which waste little on padding."""

from collections.abc import Sequence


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
