"""What the pipe asks of a parser family."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from spacy_ssa.core.indexed import TokenOpinion, TokenSentence


@dataclass(frozen=True, slots=True)
class Labels:
    """The classes seen in training. Only the pointer parser has `arcs`.

    New labels are only ever appended, and a parser keeps its own fixed classes before them. So
    growing a trained parser is copying each old tensor into the leading corner of the new one.
    """

    polarities: tuple[str, ...] = ()
    intensities: tuple[str, ...] = ()
    arcs: tuple[str, ...] = ()

    def extended(self, other: "Labels") -> "Labels":
        def join(old: tuple[str, ...], new: tuple[str, ...]) -> tuple[str, ...]:
            return (*old, *sorted(set(new) - set(old)))

        return Labels(
            join(self.polarities, other.polarities),
            join(self.intensities, other.intensities),
            join(self.arcs, other.arcs),
        )


class Parser(nn.Module, ABC):
    """`vectors` is (batch, n_tokens, width), zero on padding. No sentence is empty."""

    labels: Labels

    @abstractmethod
    def loss(self, vectors: Tensor, gold: Sequence[TokenSentence]) -> Tensor:
        """The loss, summed over the sentences."""

    @abstractmethod
    def parse(
        self, vectors: Tensor, sentences: Sequence[TokenSentence]
    ) -> list[list[TokenOpinion]]:
        """Each sentence's candidate opinions, scored and unrepeated, before any threshold."""

    @abstractmethod
    def evidence(
        self, vectors: Tensor, sentences: Sequence[TokenSentence]
    ) -> tuple[Tensor, Tensor]:
        """Probabilities that partial labels can learn through, for each place of an opinion.

        RETURNS: That an opinion of each polarity is there, (batch, n_places, n_polarities) and zero
            on padding, and that each token is in its target, (batch, n_places, n_tokens).
        """


class Family(ABC):
    """A parser's settings, from which it is built once the width and the labels are known."""

    @abstractmethod
    def build(self, width: int, labels: Labels) -> Parser: ...

    def find_labels(self, gold: Iterable[TokenSentence]) -> Labels:
        opinions = [opinion for sentence in gold for opinion in sentence.opinions]
        return Labels(
            polarities=tuple(sorted({opinion.polarity for opinion in opinions})),
            intensities=tuple(sorted({o.intensity for o in opinions if o.intensity})),
        )


def token_mask(sentences: Sequence[TokenSentence], device: torch.device) -> Tensor:
    """RETURNS: (batch, n_tokens), False on padding."""
    lengths = [sentence.n_tokens for sentence in sentences]
    return torch.arange(max(lengths), device=device) < torch.tensor(lengths, device=device)[:, None]
