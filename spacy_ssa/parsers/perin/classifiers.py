"""The classifiers that PERIN's heads are made of."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

ALL = slice(None)


class Classifier(nn.Module):
    """A linear layer that starts at zero, so that classes can be added without disturbing it."""

    def __init__(self, width: int, n_labels: int, *, dropout: float, first_bias: float = 0) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.weight = nn.Parameter(torch.zeros(n_labels, width))
        self.bias = nn.Parameter(first_bias * (torch.arange(n_labels) == 0).float())

    def forward(self, vectors: Tensor) -> Tensor:
        return functional.linear(self.dropout(vectors), self.weight, self.bias).float()


class PairScorer(nn.Module):
    """Deep biaffine attention (Dozat and Manning, 2017), with its own MLPs for each label.

    With a `max_distance`, a score also depends on how far apart the two stand: through a bias
    for each clipped distance, and through rotary positions (Su et al., 2021).
    """

    def __init__(
        self,
        width: int,
        n_labels: int,
        *,
        hidden: int,
        dropout: float,
        max_distance: int,
        prior: float = 0.1,
    ) -> None:
        super().__init__()
        self.max_distance = max_distance
        self.dropout = nn.Dropout(dropout)
        self.source = nn.Linear(width, n_labels * hidden)
        self.target = nn.Linear(width, n_labels * hidden)
        self.weight = nn.Parameter(torch.zeros(n_labels, hidden, hidden))
        self.source_prior = nn.Parameter(torch.zeros(n_labels, hidden, 1))
        self.target_prior = nn.Parameter(torch.zeros(n_labels, hidden, 1))
        self.distance_bias = nn.Parameter(torch.zeros(2 * max_distance + 1, n_labels))
        self.log_prior = math.log(prior / (1 - prior))

    def forward(
        self,
        sources: Tensor,
        source_positions: Tensor,
        targets: Tensor,
        target_positions: Tensor,
        labels: slice = ALL,
    ) -> Tensor:
        """sources: (batch, n_sources, width), at source_positions: (batch, n_sources)
        targets: (batch, n_targets, width), at target_positions: (batch, n_targets)
        labels: Those to score.
        RETURNS: (batch, n_sources, n_labels, n_targets)
        """
        left = self._project(self.source, sources, labels)
        right = self._project(self.target, targets, labels)
        priors = left @ self.source_prior[labels] + (right @ self.target_prior[labels]).mT
        # `@` would copy the weight for each sentence.
        left = torch.einsum("blsi,lij->blsj", left, self.weight[labels])
        if self.max_distance:
            left, right = _rotate(left, source_positions), _rotate(right, target_positions)
        scores = (left @ right.mT / left.shape[-1] ** 0.5 + priors).float().transpose(1, 2)
        distances = target_positions[:, None] - source_positions[..., None]
        distances = distances.clamp(-self.max_distance, self.max_distance) + self.max_distance
        # Adam moves a weight by about its rate each step, which is too slow for a lone bias.
        bias = 10 * functional.embedding(distances, self.distance_bias[:, labels])
        return scores + bias.mT + self.log_prior

    def _project(self, layer: nn.Linear, vectors: Tensor, labels: slice) -> Tensor:
        """RETURNS: (batch, n_labels, n_vectors, hidden)"""
        shape = self.weight.shape[:2]
        weight, bias = (p.unflatten(0, shape)[labels].flatten(0, 1) for p in layer.parameters())
        hidden = self.dropout(functional.elu(functional.linear(vectors, weight, bias)))
        return hidden.unflatten(-1, (-1, shape[1])).transpose(1, 2)


def focal_loss(scores: Tensor, labels: Tensor, gamma: float) -> Tensor:
    """Summed cross-entropy that discounts easy cases (Lin et al., 2017). Label -1 is skipped."""
    is_known = labels >= 0
    if not is_known.any():
        return scores.new_zeros(())
    losses = functional.cross_entropy(scores[is_known], labels[is_known], reduction="none")
    return (losses * (1 - (-losses).exp()) ** gamma).sum() if gamma else losses.sum()


def _rotate(vectors: Tensor, positions: Tensor) -> Tensor:
    """Turn the first half of the dimensions by position, and leave the rest to content."""
    n_pairs = vectors.shape[-1] // 4
    speeds = 100 ** -(torch.arange(n_pairs, device=vectors.device) / n_pairs)
    angles = positions[:, None, :, None] * speeds
    cos, sin = angles.cos(), angles.sin()
    x, y, rest = vectors.tensor_split((n_pairs, 2 * n_pairs), dim=-1)
    return torch.cat([x * cos - y * sin, x * sin + y * cos, rest], dim=-1)
