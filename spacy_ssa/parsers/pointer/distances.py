"""What the pointer and the labeller know of where a head lies. The paper has none of this."""

import torch
from torch import Tensor, nn


class DistanceFeatures(nn.Module):
    """Scores a head by its distance from the focus word, and by the landmarks between the two.

    Landmarks are soft token classes, such as "heads an expression". Counting them lets a state ask
    for the nearest token of a class, which a biaffine product learns only slowly.
    """

    def __init__(
        self, *, max_distance: int, n_landmarks: int, arc_width: int, label_width: int
    ) -> None:
        super().__init__()
        self.max_distance = max_distance
        # The buckets are the clipped distances, and then the root.
        self.sizes = [2 * max_distance + 2, n_landmarks, n_landmarks]
        self.preferences = nn.Linear(arc_width, sum(self.sizes))
        self.distances = nn.Embedding(self.sizes[0], label_width)
        nn.init.normal_(self.distances.weight, std=0.3)
        nn.init.zeros_(self.preferences.weight)
        nn.init.zeros_(self.preferences.bias)
        # Start from what holds in every corpus: most steps are MOVE, and most heads are near.
        distances = torch.arange(-max_distance, max_distance + 1).abs()
        self.preferences.bias.data[: len(distances)] = torch.where(
            distances > 0, -distances.log(), 2
        )

    def head_scores(self, states: Tensor, focus: Tensor, landmarks: Tensor) -> Tensor:
        """Score each position as the head.

        states: (batch, n_steps, arc_width)
        focus: (batch, n_steps)
        landmarks: (batch, n_tokens + 1, 2 * n_landmarks), as `with_counts` gives them.
        RETURNS: (batch, n_steps, n_tokens + 1)
        """
        by_distance, at_head, on_the_way = self.preferences(states).split(self.sizes, dim=-1)
        classes, counts = landmarks.chunk(2, dim=-1)
        positions = torch.arange(landmarks.shape[1], device=focus.device)
        at_focus = counts.gather(1, focus[..., None].expand(-1, -1, counts.shape[-1]))
        between = (counts[:, None] - at_focus[:, :, None]).abs().log1p()
        return (
            by_distance.gather(-1, self._buckets(focus, positions))
            + torch.bmm(at_head, classes.mT)
            + (between @ on_the_way[..., None]).squeeze(-1) * (positions > 0)
        )

    def head_vectors(self, focus: Tensor, heads: Tensor) -> Tensor:
        """heads: (batch, n_steps, n_heads). RETURNS: (batch, n_steps, n_heads, label_width)"""
        return self.distances(self._buckets(focus, heads))

    def _buckets(self, focus: Tensor, heads: Tensor) -> Tensor:
        distances = (heads - focus[..., None]).clamp(-self.max_distance, self.max_distance)
        return (distances + self.max_distance).masked_fill(heads == 0, self.sizes[0] - 1)


def with_counts(classes: Tensor) -> Tensor:
    """Put an empty root before (batch, n_tokens, n_landmarks), and running totals beside it."""
    return nn.functional.pad(torch.cat([classes, classes.cumsum(1)], dim=-1), (0, 0, 1, 0))
