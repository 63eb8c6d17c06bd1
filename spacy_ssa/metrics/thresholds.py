"""How SF1 varies with the lowest score that is kept, and the choice of that threshold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from spacy_ssa.core.record import Record
from spacy_ssa.metrics.overlap import Tally, credit, overlap
from spacy_ssa.metrics.pairing import confidence, pair_up
from spacy_ssa.metrics.scores import PRF

GRID = np.arange(101) / 100
SMOOTHING = 0.03
"""The width of the kernel that smooths the curve, as a share of all predictions."""


@dataclass(frozen=True, slots=True)
class CurvePoint:
    """SF1 of the `n_kept` opinions that score at least `threshold`."""

    threshold: float
    sf1: PRF
    n_kept: int


def above(predicted: Sequence[Record], threshold: float) -> list[Record]:
    """The records with only the opinions that score at least `threshold`."""
    return [
        replace(record, opinions=tuple(o for o in record.opinions if confidence(o) >= threshold))
        for record in predicted
    ]


def threshold_curve(
    gold: Sequence[Record],
    predicted: Sequence[Record],
    *,
    official: bool = False,
    ignore_holders: bool = False,
) -> list[CurvePoint]:
    """A point for each threshold from 0 to 1, in steps of 0.01."""
    predicted_credit, n_kept, gold_credit = np.zeros((3, len(GRID)))
    n_gold = 0
    for pair in pair_up(gold, predicted, official=official, ignore_holders=ignore_holders):
        n_gold += len(pair.gold)
        if not pair.predicted:
            continue
        is_kept = np.array([confidence(opinion) for opinion in pair.predicted])[:, None] >= GRID
        n_kept += is_kept.sum(axis=0)
        predicted_credit += [credit(opinion, pair.gold) for opinion in pair.predicted] @ is_kept
        for opinion in pair.gold:
            shares = np.array([overlap(opinion, other) for other in pair.predicted])
            agrees = (shares > 0) & [other.polarity == opinion.polarity for other in pair.predicted]
            gold_credit += (shares[:, None] * is_kept).max(axis=0) * is_kept[agrees].any(axis=0)
    rows = np.column_stack([GRID, predicted_credit, n_kept, gold_credit]).tolist()
    return [
        CurvePoint(threshold, PRF.from_tallies([Tally(earned, kept, found, n_gold)]), int(kept))
        for threshold, earned, kept, found in rows
    ]


def best_threshold(
    gold: Sequence[Record],
    predicted: Sequence[Record],
    *,
    official: bool = False,
    ignore_holders: bool = False,
) -> tuple[float, PRF]:
    """The threshold at the top of the smoothed curve, and the unsmoothed SF1 that it gives.

    The raw curve's peak is often a few lucky opinions. Thresholds count as neighbours when they
    keep nearly the same opinions, so the smoothing suits scores that crowd together near 1 too.
    Of equally good thresholds, the middle one wins.
    """
    curve = threshold_curve(gold, predicted, official=official, ignore_holders=ignore_holders)
    kept = np.array([point.n_kept for point in curve]) / max(curve[0].n_kept, 1)
    weights = np.exp(-0.5 * ((kept[:, None] - kept) / SMOOTHING) ** 2)
    smooth = weights @ [point.sf1.f1 for point in curve] / weights.sum(axis=1)
    tied = np.flatnonzero(smooth >= smooth.max() - 1e-12)
    best = curve[tied[len(tied) // 2]]
    return best.threshold, best.sf1
