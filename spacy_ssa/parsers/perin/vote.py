"""The vote head: every token of an expression learns the whole opinion, and then they vote.

Matching gives an opinion one teaching signal. Here it has one for each token of its expression.
A token's first query learns the shortest expression that it lies in, and its second the next
shortest, so nested expressions are both kept.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
from torch import Tensor

from spacy_ssa.core.indexed import Indices, TokenOpinion, TokenSentence
from spacy_ssa.parsers.perin.head import (
    Floats,
    GoldQuery,
    Head,
    QueryOutputs,
    anchored,
    certainty,
    chosen,
)
from spacy_ssa.parsers.perin.queries import Queries

EXPRESSION, TARGET, TARGET_START, HOLDER, HOLDER_START = range(5)

AGREEMENT = 0.5
"""The least overlap (Dice) between the expressions of two queries that vote together."""


class VoteHead(Head):
    n_masks = 5

    def loss(self, queries: Queries, gold: Sequence[TokenSentence]) -> Tensor:
        return self.query_loss(queries, [self._gold_queries(s, queries.per_token) for s in gold])

    def parse(self, queries: Queries) -> list[list[TokenOpinion]]:
        return [self._count_votes(outputs) for outputs in self.predict(queries)[0]]

    def _gold_queries(self, sentence: TokenSentence, per_token: int) -> dict[int, GoldQuery]:
        groups: dict[tuple[int, Indices, str], list[TokenOpinion]] = {}
        for o in sentence.opinions:
            groups.setdefault((len(o.expression), o.expression, o.polarity), []).append(o)
        gold_queries: dict[int, GoldQuery] = {}
        for (length, expression, polarity), group in sorted(groups.items()):
            masks: list[Indices | None] = [expression]
            for role in ("target", "holder"):
                phrases = [o.phrase(role) for o in group if o.phrase(role)]
                both = sum(phrases, ()), tuple(phrase[0] for phrase in phrases)
                masks += both if role in sentence.roles else (None, None)
            intensity = max(o.intensity or "" for o in group) or None
            gold_query = GoldQuery(self.label_of(polarity), tuple(masks), intensity, length**-0.5)
            for token in expression:
                own = range(token * per_token, (token + 1) * per_token)
                if free := [query for query in own if query not in gold_queries]:
                    gold_queries[free[0]] = gold_query
        return gold_queries

    def _count_votes(self, outputs: QueryOutputs) -> list[TokenOpinion]:
        if not len(outputs.positions):
            return []
        weights = _ballots(outputs)
        all_masks = weights @ outputs.masks.reshape(len(outputs.masks), -1)
        all_masks = all_masks.reshape(len(weights), self.n_masks, -1)
        opinions = []
        for labels, intensities, masks in zip(
            weights @ outputs.labels, weights @ outputs.intensities, all_masks, strict=True
        ):
            label = int(labels[1:].argmax())
            expression, intensity = anchored(masks[EXPRESSION]), self.intensity_of(intensities)
            holders = _phrases(masks[HOLDER], masks[HOLDER_START])
            targets = _phrases(masks[TARGET], masks[TARGET_START])
            opinions += [
                TokenOpinion(
                    holder=holder,
                    target=target,
                    expression=expression,
                    polarity=self.labels.polarities[label],
                    intensity=intensity,
                    score=self.rate(
                        labels[1 + label],
                        certainty(masks[TARGET], target),
                        certainty(masks[HOLDER], holder),
                    ),
                )
                for holder, target in product(holders, targets)
            ]
        return opinions


def _ballots(outputs: QueryOutputs) -> Floats:
    """Each query's share in each vote. RETURNS: (n_votes, n_queries)"""
    spans = outputs.masks[:, EXPRESSION].copy()
    spans[np.arange(len(spans)), outputs.positions] = 1
    sizes = (spans * spans).sum(1)
    overlaps = 2 * spans @ spans.T / (sizes[:, None] + sizes)
    agrees = (overlaps >= AGREEMENT) & (spans[:, outputs.positions] > 0.5)
    share_token = outputs.positions[:, None] == outputs.positions
    is_free = np.ones(len(spans), dtype=bool)
    votes = []
    for seed in range(len(spans)):
        if is_free[seed]:
            # A token has one vote. Its other query belongs to a nested expression.
            is_closest = overlaps[seed] >= (share_token * overlaps[seed]).max(1)
            voters = agrees[seed] & is_closest & is_free
            voters[seed] = True
            is_free ^= voters
            votes.append(voters)
    weights = np.array(votes) * (1 - outputs.labels[:, 0])
    shares: Floats = weights / weights.sum(1, keepdims=True)
    return shares


def _phrases(mask: Floats, starts: Floats) -> list[Indices]:
    """Split a mask at its starts. After a gap, weaker evidence of a start is enough."""
    phrases: list[list[int]] = []
    for token in chosen(mask):
        if not phrases or starts[token] > (0.5 if phrases[-1][-1] == token - 1 else 0.1):
            phrases.append([])
        phrases[-1].append(token)
    return [tuple(phrase) for phrase in phrases] or [()]
