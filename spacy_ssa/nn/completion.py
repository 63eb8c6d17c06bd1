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
    whole = []
    for sentence, own, chances in zip(sentences, found, by_word, strict=True):
        targets = {token for label in sentence.opinions for token in label.target}
        free = [o for o in own if targets.isdisjoint(o.expression)]
        words = [token for token in range(sentence.n_tokens) if token not in targets] or [0]
        likeliest = (max(words, key=chances.__getitem__),)
        opinions = [
            replace(label, expression=expression)
            for label in sentence.opinions
            for expression in _expressions(label, free, likeliest)
        ]
        used = {token for opinion in opinions for token in opinion.expression}
        opinions += (
            TokenOpinion(expression=o.expression, polarity=o.polarity)
            for o in free
            if not o.target and (o.score or 0) >= _SURE and used.isdisjoint(o.expression)
        )
        whole.append(
            replace(sentence, opinions=tuple(opinions), roles=sentence.roles | {"expression"})
        )
    return whole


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
