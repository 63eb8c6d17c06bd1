"""From a transformer's layers and wordpieces to one vector for each word."""

import torch
from torch import Tensor, nn


class LayerMix(nn.Module):
    """A learned softmax mix of all layers, after a shared LayerNorm (Peters et al., 2018)."""

    def __init__(self, n_layers: int, width: int, *, dropout: float = 0.1) -> None:
        super().__init__()
        self.scores = nn.Parameter(torch.zeros(n_layers))
        self.norm = nn.LayerNorm(width)
        self.dropout = dropout

    def forward(self, layers: Tensor) -> Tensor:
        """layers: (..., n_layers, width). RETURNS: (..., width)"""
        scores: Tensor = self.scores
        if self.training:
            scores = scores.masked_fill(torch.rand_like(scores) < self.dropout, -1e4)
        return scores.softmax(0) @ self.norm(layers)


class MeanPooling(nn.Module):
    def forward(self, pieces: Tensor, words: Tensor, n_words: int) -> Tensor:
        """A weighted mean of each word's pieces. A word without pieces gets zeros.

        pieces: (n_pieces, width)
        words: (n_pieces,), the word that each piece belongs to.
        RETURNS: (n_words, width)
        """
        weights = self.weigh(pieces)
        totals = weights.new_zeros(n_words, 1).index_add(0, words, weights)
        shares = pieces * (weights / totals[words])
        return shares.new_zeros(n_words, pieces.shape[1]).index_add(0, words, shares)

    def weigh(self, pieces: Tensor) -> Tensor:
        return pieces.new_ones(len(pieces), 1)


class LearnedPooling(MeanPooling):
    """The weights are a softmax, over each word's pieces, of a learned score."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(width, 1))

    def weigh(self, pieces: Tensor) -> Tensor:
        return (pieces @ self.weight).float().clamp(-30, 30).exp()
