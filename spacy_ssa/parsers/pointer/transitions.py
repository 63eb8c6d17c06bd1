"""The ATTACH-TO and MOVE transitions of Fernández-González (2023).

A transition is the position that the network points at: the focus word means MOVE, and any other
position k means ATTACH-TO-k. The root is position 0, and tokens count from 1.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from spacy_ssa.graphs.dependency import Arc

NO_HEAD = -1


class Step(NamedTuple):
    """A state, which is the focus word and the last head that it got, and the choice made there."""

    focus: int
    last_head: int
    choice: int


class Walks(NamedTuple):
    """A batch of transition sequences. Each field is (batch, n_steps). Padding is a legal MOVE."""

    focus: Tensor
    last_head: Tensor
    choice: Tensor
    is_step: Tensor

    @classmethod
    def pad(cls, walks: Sequence[Sequence[Step]], device: torch.device) -> "Walks":
        n_steps = max(map(len, walks))
        padded = [
            [(*step, 1) for step in walk] + [(1, NO_HEAD, 1, 0)] * (n_steps - len(walk))
            for walk in walks
        ]
        focus, last_head, choice, is_step = torch.tensor(padded, device=device).unbind(-1)
        return cls(focus, last_head, choice, is_step.bool())


def oracle(arcs: Iterable[Arc], n_tokens: int) -> list[int]:
    """The choices that build a graph: each word's heads in ascending order, then MOVE.

    A self-loop would read as MOVE, so it is left out.
    """
    heads: defaultdict[int, set[int]] = defaultdict(set)
    for arc in arcs:
        heads[arc.dependent].add(arc.head)
    return [
        choice
        for focus in range(1, n_tokens + 1)
        for choice in (*sorted(heads[focus] - {focus}), focus)
    ]


def replay(choices: Iterable[int], n_tokens: int) -> list[Step]:
    """The states that the choices lead through. Choices after the last MOVE are padding."""
    steps, focus, last_head = [], 1, NO_HEAD
    for choice in choices:
        if focus > n_tokens:
            break
        steps.append(Step(focus, last_head, choice))
        focus, last_head = (focus + 1, NO_HEAD) if choice == focus else (focus, choice)
    return steps


def is_legal(focus: Tensor, last_head: Tensor, is_position: Tensor) -> Tensor:
    """MOVE is always legal, and a new head lies to the right of the last.

    focus, last_head: (batch, n_steps)
    is_position: (batch, n_tokens + 1), False on padding.
    RETURNS: (batch, n_steps, n_tokens + 1)
    """
    positions = torch.arange(is_position.shape[1], device=is_position.device)
    is_open = (positions > last_head[..., None]) & is_position[:, None]
    return is_open.scatter_(-1, focus[..., None], True)
