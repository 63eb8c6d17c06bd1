"""How SF1 varies with the lowest score that is kept, and the choice of that threshold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from spacy_ssa.core.record import Record
from spacy_ssa.metrics.overlap import Tally, credit, graph_tally, overlap
from spacy_ssa.metrics.pairing import Pair, confidence, labels_targets, pair_up, text_labels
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
    predicted_credit, n_predicted, gold_credit, n_kept = np.zeros((4, len(GRID)))
    n_gold = 0
    for pair in pair_up(gold, predicted, official=official, ignore_holders=ignore_holders):
        n_gold += len(pair.gold)
        is_text = pair.sentence.is_partial and not labels_targets(pair.sentence)
        candidates = pair.candidates if is_text else pair.predicted
        is_kept = np.array([confidence(opinion) for opinion in candidates])[:, None] >= GRID
        n_kept += is_kept.sum(axis=0)
        if is_text:
            earned, n_labels, found, _ = _text_tallies(pair, is_kept.sum(axis=0).tolist()).T
            predicted_credit += earned
            n_predicted += n_labels
            gold_credit += found
        elif candidates:
            n_predicted += is_kept.sum(axis=0)
            predicted_credit += [credit(opinion, pair.gold) for opinion in candidates] @ is_kept
            for opinion in pair.gold:
                shares = np.array([overlap(opinion, other) for other in candidates])
                agrees = (shares > 0) & [other.polarity == opinion.polarity for other in candidates]
                gold_credit += (shares[:, None] * is_kept).max(0) * is_kept[agrees].any(0)
    rows = np.column_stack([GRID, predicted_credit, n_predicted, gold_credit, n_kept]).tolist()
    return [
        CurvePoint(threshold, PRF.from_tallies([Tally(earned, n, found, n_gold)]), int(kept))
        for threshold, earned, n, found, kept in rows
    ]


def _text_tallies(pair: Pair, counts: Sequence[int]) -> np.ndarray:
    """The tally of a text's label, when only so many of its surest opinions are kept."""
    surest = sorted(pair.candidates, key=confidence, reverse=True)
    tallies = {
        count: graph_tally(replace(pair, predicted=text_labels(surest[:count], len(pair.gold))))
        for count in set(counts)
    }
    return np.array([tallies[count] for count in counts])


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
