"""Completing aspect data: each labelled target gets the expression that the parser finds likeliest.

Where all of a text's targets are labelled, that makes whole gold, which teaches the targets' edges
and that there are no others. This is hard expectation-maximization.
"""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from spacy_ssa.core.indexed import Indices, TokenOpinion, TokenSentence
from spacy_ssa.nn.parser import Parser
from spacy_ssa.nn.partial import NEUTRAL

_SURE = 0.5


@torch.no_grad()
def completed(
    parser: Parser, vectors: Tensor, sentences: Sequence[TokenSentence]
) -> list[TokenSentence]:
    """The parser's sure opinions that have no target stay, as the labels say nothing on them."""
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
        expressions = _expressions(label, free, (max(words, key=chances.__getitem__),))
        opinions += (replace(label, expression=expression) for expression in expressions)
    taken = targets.union(*(opinion.expression for opinion in opinions))
    opinions += (
        TokenOpinion(expression=o.expression, polarity=o.polarity)
        for o in found
        if not o.target and (o.score or 0) >= _SURE and taken.isdisjoint(o.expression)
    )
    return replace(sentence, opinions=tuple(opinions), roles=sentence.roles | {"expression"})


def _expressions(
    label: TokenOpinion, found: Sequence[TokenOpinion], word: Indices
) -> list[Indices]:
    """Of the opinions on the target, or else of the one that is nearest, or else the one word."""

    def fitness(opinion: TokenOpinion) -> float:
        distance = abs(opinion.expression[0] - label.target[0]) if label.target else 0
        return (
            (opinion.score or 0) * (1 + 2 * (opinion.polarity == label.polarity)) / (5 + distance)
        )

    aimed = [o for o in found if o.target == label.target or set(o.target) & set(label.target)]
    if sure := [o for o in aimed if o.polarity == label.polarity and (o.score or 0) >= _SURE]:
        return list(dict.fromkeys(opinion.expression for opinion in sure))
    if label.polarity == NEUTRAL and not aimed:
        return []
    return [max(aimed or found, key=fitness).expression if found else word]
