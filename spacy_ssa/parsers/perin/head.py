"""What all four heads share: a label and an intensity for each query, and its masks over tokens."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from spacy_ssa.core.indexed import Indices, TokenOpinion, TokenSentence
from spacy_ssa.nn.parser import Labels
from spacy_ssa.parsers.perin.classifiers import ALL, Classifier, PairScorer, focal_loss
from spacy_ssa.parsers.perin.queries import Queries
from spacy_ssa.parsers.perin.settings import HeadSettings

Floats = NDArray[np.float32]

LEAST_PRESENCE = 0.1
"""A query that is less likely than this to be anything is not decoded."""


@dataclass(frozen=True, slots=True)
class GoldQuery:
    """What one query should predict. Label 0 is "nothing".

    masks: The tokens of each mask, or None for a role that was not labelled. The first mask is
        the phrase that the query stands in.
    """

    label: int
    masks: tuple[Indices | None, ...]
    intensity: str | None = None
    weight: float = 1.0


@dataclass(frozen=True, slots=True)
class QueryOutputs:
    """The probabilities of one sentence's queries that may be something, the likeliest first.

    positions: (n_queries,)
    labels: (n_queries, n_labels)
    intensities: (n_queries, n_intensities)
    masks: (n_queries, n_masks, n_tokens)
    """

    positions: NDArray[np.int64]
    labels: Floats
    intensities: Floats
    masks: Floats


class Head(nn.Module, ABC):
    n_masks: ClassVar[int]
    queries_per_token: ClassVar[int] = 2

    def __init__(self, width: int, labels: Labels, settings: HeadSettings) -> None:
        super().__init__()
        self.labels, self.settings = labels, settings
        self.names = self.label_names(labels)
        dropout = settings.label_dropout
        self.label = Classifier(width, 1 + len(self.names), dropout=dropout, first_bias=2.5)
        self.intensity = Classifier(width, len(labels.intensities), dropout=dropout)
        self.anchors = self.pair_scorer(width, self.n_masks, settings.anchor_dropout)

    @abstractmethod
    def loss(self, queries: Queries, gold: Sequence[TokenSentence]) -> Tensor: ...

    @abstractmethod
    def parse(self, queries: Queries) -> list[list[TokenOpinion]]: ...

    def evidence(self, queries: Queries) -> tuple[Tensor, Tensor]:
        """See `Parser.evidence`. A place is a query, and its second mask is the target."""
        polarities = self.label(queries.vectors).softmax(-1)[..., 1:] * queries.is_query[..., None]
        batch, n_queries, _ = polarities.shape
        everyone = torch.arange(n_queries, device=polarities.device).expand(batch, -1)
        return polarities, self.score_masks(queries, everyone, slice(1, 2))[:, :, 0].sigmoid()

    def label_names(self, labels: Labels) -> tuple[str | None, ...]:
        """The names of the labels from 1 on."""
        return labels.polarities

    def label_of(self, name: str | None) -> int:
        return 1 + self.names.index(name)

    def rate(self, polarity: float, target: float, holder: float) -> float:
        """An opinion's score, from the certainty of each of these parts."""
        return float(polarity * (target * holder) ** self.settings.doubt)

    def intensity_of(self, probabilities: Floats) -> str | None:
        return self.labels.intensities[probabilities.argmax()] if len(probabilities) else None

    def pair_scorer(self, width: int, n_labels: int, dropout: float) -> PairScorer:
        hidden, max_distance = self.settings.hidden, self.settings.max_distance
        return PairScorer(
            width, n_labels, hidden=hidden, dropout=dropout, max_distance=max_distance
        )

    def score_masks(self, queries: Queries, numbers: Tensor, masks: slice = ALL) -> Tensor:
        """numbers: (batch, n_selected). RETURNS: (batch, n_selected, n_masks, n_tokens)"""
        positions = queries.positions[:, :: queries.per_token]
        scores: Tensor = self.anchors(*queries.select(numbers), queries.tokens, positions, masks)
        return scores

    def query_loss(self, queries: Queries, gold_queries: Sequence[dict[int, GoldQuery]]) -> Tensor:
        """The loss of giving these queries their gold, and all others the label "nothing"."""
        device, (batch, n_tokens) = queries.vectors.device, queries.is_token.shape
        numbers = query_numbers([list(taught) for taught in gold_queries], device)
        labels = np.zeros(queries.vectors.shape[:2], dtype=np.int64)
        intensities = labels - 1
        masks = np.zeros((batch, numbers.shape[1], self.n_masks, n_tokens), dtype=np.float32)
        weights = np.zeros((*masks.shape[:3], 1), dtype=np.float32)
        for row, taught in enumerate(gold_queries):
            for slot, (query, gold_query) in enumerate(taught.items()):
                labels[row, query] = gold_query.label
                if gold_query.intensity in self.labels.intensities:
                    intensities[row, query] = self.labels.intensities.index(gold_query.intensity)
                for kind, indices in enumerate(gold_query.masks):
                    if indices is not None:
                        masks[row, slot, kind, list(indices)] = 1
                        weights[row, slot, kind] = gold_query.weight
        label_gold, intensity_gold, mask_gold, mask_weights = (
            torch.from_numpy(array).to(device) for array in (labels, intensities, masks, weights)
        )
        label_gold = label_gold.masked_fill(~queries.is_query, -1)
        mask_loss = functional.binary_cross_entropy_with_logits(
            self.score_masks(queries, numbers),
            mask_gold,
            weight=mask_weights * queries.is_token[:, None, None],
            reduction="sum",
        )
        label_loss = focal_loss(self.label(queries.vectors), label_gold, self.settings.focal)
        intensity_loss = focal_loss(self.intensity(queries.vectors), intensity_gold, 0)
        return self.settings.label_weight * label_loss + mask_loss + 0.2 * intensity_loss

    def predict(
        self, queries: Queries, least: float = LEAST_PRESENCE
    ) -> tuple[list[QueryOutputs], Tensor]:
        """RETURNS: Each sentence's outputs, and their query numbers: (batch, n_selected)."""
        labels = self.label(queries.vectors).softmax(-1)
        presence = (1 - labels[..., 0]) * queries.is_query
        counts = (presence >= least).sum(1).tolist()
        numbers = presence.argsort(dim=1, descending=True, stable=True)[:, : max(*counts, 1)]
        vectors, positions = queries.select(numbers)
        tensors = (
            positions,
            labels.take_along_dim(numbers[..., None], dim=1),
            self.intensity(vectors).softmax(-1),
            self.score_masks(queries, numbers).sigmoid(),
        )
        where, what, how, masks = (tensor.cpu().numpy() for tensor in tensors)
        sizes = zip(counts, queries.is_token.sum(1).tolist(), strict=True)
        return [
            QueryOutputs(where[row, :n], what[row, :n], how[row, :n], masks[row, :n, :, :n_tokens])
            for row, (n, n_tokens) in enumerate(sizes)
        ], numbers


def query_numbers(numbers: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    """RETURNS: (batch, n_selected), padded with query 0."""
    n_selected = max(1, *map(len, numbers))
    return torch.tensor([[*row, *[0] * (n_selected - len(row))] for row in numbers], device=device)


def chosen(mask: Floats) -> Indices:
    return tuple((mask > 0.5).nonzero()[0].tolist())


def anchored(mask: Floats) -> Indices:
    """The chosen tokens, and at least the best one."""
    return chosen(mask) or (int(mask.argmax()),)


def certainty(mask: Floats, indices: Indices) -> float:
    """How likely the phrase is to touch the right one, or for no phrase, that there is none."""
    return float(max(mask[index] for index in indices) if indices else 1 - mask[mask.argmax()])
