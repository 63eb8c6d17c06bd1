"""Biaffine attention (Dozat and Manning, 2017)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad


def _with_one(vectors: Tensor) -> Tensor:
    """A last feature of 1 makes a bilinear product hold the linear terms and the bias too."""
    return pad(vectors, (0, 1), value=1.0)


class BiaffinePointer(nn.Module):
    """Scores tokens against states, in two halves so that a search prepares the tokens once."""

    def __init__(self, width: int) -> None:
        super().__init__()
        # A term in the state alone would cancel under the softmax over tokens.
        self.weight = nn.Parameter(torch.zeros(width, width + 1))

    def prepare(self, tokens: Tensor) -> Tensor:
        """Turn (batch, n_tokens, width) into keys, (batch, n_tokens, width + 1)."""
        return tokens @ self.weight

    def forward(self, states: Tensor, keys: Tensor) -> Tensor:
        """states: (batch, n_steps, width). RETURNS: (batch, n_steps, n_tokens)"""
        return torch.bmm(_with_one(states), keys.mT)


class BiaffineLabeller(nn.Module):
    def __init__(self, width: int, n_labels: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(n_labels, width + 1, width + 1))

    def forward(self, states: Tensor, heads: Tensor) -> Tensor:
        """Score each label for the arcs from some heads to each state's token.

        states: (batch, n_steps, width)
        heads: (batch, n_steps, n_heads, width)
        RETURNS: (batch, n_steps, n_heads, n_labels)
        """
        by_label = _with_one(states) @ self.weight.flatten(0, 1).T
        return _with_one(heads) @ by_label.unflatten(-1, self.weight.shape[:2]).mT
