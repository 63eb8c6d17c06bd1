"""Each theme's share of the reviews over time, and the changes that are more than chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from spacy_ssa.analysis.dates import Periods
from spacy_ssa.analysis.evidence import ALPHA, Signal, corrected_p, counts_by
from spacy_ssa.analysis.tally import Ints, Mask


@dataclass(frozen=True, slots=True)
class Change:
    """The share `inside` the periods from `start` to before `stop`, and `outside` them."""

    kind: Literal["rose", "fell", "peaked"]
    start: int
    stop: int
    inside: float
    outside: float


@dataclass(frozen=True, slots=True)
class Trend:
    signal: Signal
    counts: Ints
    change: Change | None


@dataclass(frozen=True, slots=True)
class Trends:
    """The real changes come first, the largest at the top."""

    periods: Periods
    sizes: Ints
    trends: list[Trend]


def find_trends(periods: Periods, signals: Sequence[Signal], is_evidence: Mask) -> Trends:
    """Tries every step from one level to another, and every single period as a peak."""
    n = len(periods.labels)
    sizes, counts = counts_by(periods.numbers, n, signals)
    own_sizes, own_counts = counts_by(np.where(is_evidence, periods.numbers, -1), n, signals)
    filled = np.flatnonzero(sizes).tolist()
    windows = [(start, n) for start in filled[1:]] + [(start, start + 1) for start in filled[1:-1]]
    within = np.array([[a <= i < b for a, b in windows] for i in range(n)], dtype=np.int64).reshape(
        n, -1
    )
    p = corrected_p(
        own_counts @ within, own_sizes @ within, own_counts.sum(1), int(own_sizes.sum())
    )
    trends = []
    for signal, own, own_p in zip(signals, counts, p, strict=True):
        changes = (_change(own, sizes, *windows[i]) for i in np.argsort(own_p) if own_p[i] < ALPHA)
        trends.append(Trend(signal, own, next(filter(None, changes), None)))
    trends.sort(key=lambda t: -abs(t.change.inside - t.change.outside) if t.change else 0)
    return Trends(periods, sizes, trends)


def _change(counts: Ints, sizes: Ints, start: int, stop: int) -> Change | None:
    count, size = counts[start:stop].sum(), sizes[start:stop].sum()
    inside, outside = float(count / size), float((counts.sum() - count) / (sizes.sum() - size))
    if stop < len(sizes):
        return Change("peaked", start, stop, inside, outside) if inside > outside else None
    return Change("rose" if inside > outside else "fell", start, stop, inside, outside)
