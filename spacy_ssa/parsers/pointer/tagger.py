"""Per-token predictions beside the graph. They score opinions and give their intensity."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from spacy_ssa.core.indexed import TokenSentence
from spacy_ssa.core.offsets import runs
from spacy_ssa.core.opinion import ROLES
from spacy_ssa.graphs.dependency import ARGUMENTS
from spacy_ssa.nn.parser import Labels

# The columns of the tags. A column for each polarity and each intensity follows.
WITHIN = {role: column for column, role in enumerate(ROLES)}
_STARTS = {role: len(WITHIN) + column for column, role in enumerate(ROLES)}
_ENDS = {role: 2 * len(WITHIN) + column for column, role in enumerate(ROLES)}
N_LANDMARKS = 3 * len(ROLES)
HAS = {role: N_LANDMARKS + column for column, role in enumerate(ARGUMENTS)}
_N_FIXED = N_LANDMARKS + len(HAS)


class Tags(NamedTuple):
    """One sentence's probabilities. Each field is (n_tokens, n_columns)."""

    roles: np.ndarray
    polarities: np.ndarray
    intensities: np.ndarray


class Tagger(nn.Module):
    """Independent yes-or-no tags, since phrases overlap.

    A token may lie in, start or end a phrase of each role. One in an expression also says whether
    that has a holder and a target, and its polarity and intensity.

    influence: The share of the tags' gradient that reaches the layers below. At 0, the tagger
        only reads them.
    """

    def __init__(self, width: int, labels: Labels, *, influence: float) -> None:
        super().__init__()
        self.labels, self.influence = labels, influence
        self.sizes = [_N_FIXED, len(labels.polarities), len(labels.intensities)]
        # One tensor for each group, so that each can grow at its end.
        self.weights = nn.ParameterList(torch.zeros(size, width) for size in self.sizes)
        self.biases = nn.ParameterList(torch.full((size,), -1.5) for size in self.sizes)

    def forward(self, tokens: Tensor) -> Tensor:
        """tokens: (batch, n_tokens, width). RETURNS: Logits, (batch, n_tokens, n_columns)."""
        if tokens.requires_grad:
            tokens = torch.lerp(tokens.detach(), tokens, self.influence)
        return nn.functional.linear(tokens, torch.cat([*self.weights]), torch.cat([*self.biases]))

    def loss(self, logits: Tensor, gold: Sequence[TokenSentence]) -> Tensor:
        truth, is_known = np.zeros((2, *logits.shape), dtype=np.float32)
        for row, sentence in enumerate(gold):
            self._fill(sentence, truth[row], is_known[row])
        target, weight = (torch.from_numpy(part).to(logits.device) for part in (truth, is_known))
        return binary_cross_entropy_with_logits(logits, target, weight, reduction="sum")

    def read(self, logits: Tensor) -> list[Tags]:
        groups = (group.cpu().numpy() for group in logits.sigmoid().split(self.sizes, dim=-1))
        return [Tags(*parts) for parts in zip(*groups, strict=True)]

    def _fill(self, sentence: TokenSentence, truth: np.ndarray, is_known: np.ndarray) -> None:
        """Both arrays are (n_tokens, n_columns)."""
        intensities = sum(self.sizes[:2])
        for role in sentence.roles:
            is_known[: sentence.n_tokens, [WITHIN[role], _STARTS[role], _ENDS[role]]] = 1
        if "expression" in sentence.roles:
            is_known[: sentence.n_tokens, _N_FIXED:intensities] = 1
        for opinion in sentence.opinions:
            for role in ROLES:
                for first, stop in runs(opinion.phrase(role)):
                    truth[first:stop, WITHIN[role]] = 1
                    truth[first, _STARTS[role]] = truth[stop - 1, _ENDS[role]] = 1
            expression = list(opinion.expression)
            for role in sentence.roles.intersection(ARGUMENTS):
                is_known[expression, HAS[role]] = 1
                if opinion.phrase(role):
                    truth[expression, HAS[role]] = 1
            if opinion.polarity in self.labels.polarities:
                truth[expression, _N_FIXED + self.labels.polarities.index(opinion.polarity)] = 1
            if opinion.intensity in self.labels.intensities:
                column = intensities + self.labels.intensities.index(opinion.intensity)
                is_known[expression, intensities:] = truth[expression, column] = 1
