"""Hungarian matching: which query learns which gold item, whatever their order."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch

from spacy_ssa.parsers.perin.head import Floats, GoldQuery, Head
from spacy_ssa.parsers.perin.queries import Queries


@torch.no_grad()
def match(
    head: Head, queries: Queries, gold_queries: Sequence[Sequence[GoldQuery]]
) -> list[dict[int, int]]:
    """For each sentence, a map from a gold query's place to the query that learns it.

    Gold queries stay unmatched only where they outnumber the sentence's. Equally good matchings
    are told apart by the gold's order, so callers give it in a canonical one.
    """
    # Imported late: it is slow to load, and only training needs it.
    from scipy.optimize import linear_sum_assignment

    batch, n_queries, _ = queries.vectors.shape
    everyone = torch.arange(n_queries, device=queries.vectors.device).expand(batch, -1)
    labels = head.label(queries.vectors).softmax(-1).cpu().numpy()
    anchors = head.score_masks(queries, everyone)[:, :, 0].cpu().numpy()
    matchings = []
    for row, n_tokens in enumerate(queries.is_token.sum(1).tolist()):
        n_real = n_tokens * queries.per_token
        own = labels[row, :n_real], anchors[row, :n_real, :n_tokens]
        fits = np.array(
            [_fit(gold_query, *own, queries.per_token) for gold_query in gold_queries[row]]
        )
        places, numbers = linear_sum_assignment(fits.reshape(-1, n_real), maximize=True)
        matchings.append(_settle_ties(gold_queries[row], places.tolist(), numbers.tolist()))
    return matchings


def _settle_ties(
    gold_queries: Sequence[GoldQuery], places: Sequence[int], numbers: Sequence[int]
) -> dict[int, int]:
    """Gold queries with one label and phrase take the queries that they won from left to right.

    Each of those queries fits them all alike. Left to the solver, they swap queries between steps,
    and each query learns a blend of their targets.
    """
    keys = [(gold_queries[place].label, gold_queries[place].masks[0]) for place in places]
    won = defaultdict(list)
    for number, key in sorted(zip(numbers, keys, strict=True)):
        won[key].append(number)
    return {place: won[key].pop(0) for place, key in zip(places, keys, strict=True)}


def _fit(gold_query: GoldQuery, labels: Floats, anchors: Floats, per_token: int) -> Floats:
    """How well each query suits a gold one. labels: probabilities. anchors: log-odds.

    The paper's score is zero outside the gold span, so gold whose span has no free query goes
    anywhere. Here it goes to the nearest one.
    """
    span = np.array(gold_query.masks[0])
    signs = np.full(anchors.shape[1], -1.0)
    signs[span] = 1
    right_anchors = np.exp(-np.logaddexp(0, -signs * anchors).mean(1))
    right_label = np.sqrt(labels[:, gold_query.label] * (1 - labels[:, 0]))
    distances = np.abs(np.arange(len(labels))[:, None] // per_token - span).min(1)
    return np.where(distances == 0, 1 + right_anchors * right_label, 0.1 / (1 + distances))
