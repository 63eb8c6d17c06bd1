"""Learning from partial labels: the polarity of a whole text, or of a target, with no expression.

Such a label says that some opinion has that polarity, but not which. So each sentence is
represented by its likeliest opinion of each polarity, as in multiple-instance learning.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from spacy_ssa.core.indexed import Indices, TokenSentence

NEUTRAL = "Neutral"
"""As a partial label, this asks only that there be no opinion of another polarity."""

_TINY = 1e-15
"""Any larger, and a label that the parser is sure of being wrong would give no gradient."""


class Clue(NamedTuple):
    """What one sentence says on a target, or with no target, on the text that it is part of."""

    sentence: int
    target: Indices
    polarities: frozenset[str]


def clues_of(sentences: Sequence[TokenSentence]) -> list[Clue]:
    return [
        Clue(row, target, frozenset(o.polarity for o in sentence.opinions if o.target == target))
        for row, sentence in enumerate(sentences)
        for target in dict.fromkeys(opinion.target for opinion in sentence.opinions)
    ]


def chances(
    polarities: Tensor, targets: Tensor, sentences: Sequence[TokenSentence], clues: Sequence[Clue]
) -> Tensor:
    """The probability of the likeliest opinion that bears on each clue.

    polarities, targets: From `Parser.evidence`.
    RETURNS: (n_clues, n_polarities)
    """
    shares, beside = torch.zeros(2, len(clues), 1, targets.shape[2])
    for place, clue in enumerate(clues):
        if clue.target:
            shares[place, :, list(clue.target)] = 1 / len(clue.target)
            beside[place, :, _beside(clue, sentences[clue.sentence])] = 1
    shares, beside = shares.to(targets.device), beside.to(targets.device)
    rows = torch.tensor([clue.sentence for clue in clues], device=targets.device)
    covers = (targets[rows] * shares).sum(-1) + (1 - shares.sum(-1))
    bears = covers * (1 - (targets[rows] * beside).amax(-1))
    return (polarities[rows] * bears[..., None]).amax(1)


def _beside(clue: Clue, sentence: TokenSentence) -> list[int]:
    """What a target would otherwise be free to grow into: the next words, and opposed targets."""
    if clue.polarities == {NEUTRAL}:
        return []
    alike = {
        token for o in sentence.opinions if o.polarity in clue.polarities for token in o.target
    }
    near = {token + step for token in clue.target for step in (-1, 1)}
    near.update(token for opinion in sentence.opinions for token in opinion.target)
    return [token for token in near - alike if 0 <= token < sentence.n_tokens]


def partial_loss(
    found: Tensor, clues: Sequence[Clue], subjects: Sequence[int], polarities: Sequence[str]
) -> Tensor:
    """A labelled polarity must be found, and must outweigh the others.

    The others are not ruled out, as a one-star review may well praise something.

    found: (n_clues, n_polarities), from `chances`.
    subjects: For each clue, the number of the text or target that it is on, from 0.
    """
    labels = dict(zip(subjects, (clue.polarities - {NEUTRAL} for clue in clues), strict=True))
    rows = [[name in labels[subject] for name in polarities] for subject in range(len(labels))]
    is_labelled = torch.tensor(rows, device=found.device)
    found = found * found.new_tensor([name != NEUTRAL for name in polarities])
    index = torch.tensor(subjects, device=found.device)[:, None].expand_as(found)
    best, total = (
        found.new_zeros(is_labelled.shape).scatter_reduce(0, index, found, how)
        for how in ("amax", "sum")
    )
    presence = ((best + _TINY).log() * is_labelled).sum(1)
    share = ((total * is_labelled).sum(1) + _TINY) / (total.sum(1) + _TINY)
    absence = (1 - best + 1e-7).log().sum(1)
    return -torch.where(is_labelled.any(1), presence + share.log(), absence).sum()
