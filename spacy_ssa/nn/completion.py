"""Completing aspect data: each labelled target gets the expression that the parser finds likeliest.

Where all of a text's targets are labelled, that makes whole gold, which teaches the targets' edges
and that there are no others. This is hard expectation-maximization.
"""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from spacy_ssa.core.indexed import TokenOpinion, TokenSentence
from spacy_ssa.core.opinion import ALL_ROLES
from spacy_ssa.nn.parser import Parser
from spacy_ssa.nn.partial import NEUTRAL

_SURE = 0.5


@torch.no_grad()
def completed(
    parser: Parser, vectors: Tensor, sentences: Sequence[TokenSentence]
) -> list[TokenSentence]:
    """The parser's holders stay, and its sure opinions with no target, or they would drift."""
    found = parser.parse(vectors, sentences)
    places = parser.evidence(vectors, sentences)[0].sum(-1)
    by_word = places.unflatten(1, (vectors.shape[1], -1)).amax(-1).tolist()
    return list(map(_complete, sentences, found, by_word))


def _complete(
    sentence: TokenSentence, found: Sequence[TokenOpinion], chances: Sequence[float]
) -> TokenSentence:
    targets = {token for label in sentence.opinions for token in label.target}
    opinions: list[TokenOpinion] = []
    for label in sentence.opinions:
        # One expression cannot be both for and against.
        taken = targets.union(*(o.expression for o in opinions if o.polarity != label.polarity))
        free = [opinion for opinion in found if taken.isdisjoint(opinion.expression)]
        words = [token for token in range(sentence.n_tokens) if token not in taken] or [0]
        guesses = _guesses(label, free, max(words, key=chances.__getitem__))
        opinions += (replace(label, expression=o.expression, holder=o.holder) for o in guesses)
    taken = targets.union(*(opinion.expression for opinion in opinions))
    opinions += (
        replace(o, intensity=None, score=None)
        for o in found
        if not o.target and (o.score or 0) >= _SURE and taken.isdisjoint(o.expression)
    )
    return replace(sentence, opinions=tuple(dict.fromkeys(opinions)), roles=ALL_ROLES)


def _guesses(label: TokenOpinion, found: Sequence[TokenOpinion], word: int) -> list[TokenOpinion]:
    """The opinions on the target, or else the one that is nearest, or else the one word."""

    def fitness(opinion: TokenOpinion) -> float:
        distance = abs(opinion.expression[0] - label.target[0]) if label.target else 0
        return (
            (opinion.score or 0) * (1 + 2 * (opinion.polarity == label.polarity)) / (5 + distance)
        )

    aimed = [o for o in found if o.target == label.target or set(o.target) & set(label.target)]
    if sure := [o for o in aimed if o.polarity == label.polarity and (o.score or 0) >= _SURE]:
        return sure
    if label.polarity == NEUTRAL and not aimed:
        return []
    return [max(aimed or found, key=fitness, default=replace(label, expression=(word,)))]
