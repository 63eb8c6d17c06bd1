"""Bootstrap intervals for SF1, and the paired test of the PERIN paper's Appendix C."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Record
from spacy_ssa.metrics.overlap import graph_tally
from spacy_ssa.metrics.pairing import pair_up

Floats = NDArray[np.float64]
Run = Sequence[Record]

ALPHA = 0.05
DRAWS_AT_ONCE = 1_000_000


@dataclass(frozen=True, slots=True)
class Comparison:
    """System A against system B.

    difference: A's mean SF1 over its runs, minus B's.
    interval: The 95% percentile interval of the difference.
    p: Of the pooled test, one-sided, for the system that leads.
    significant: The pooled test passes, and the leader wins at least `pairs_needed` pairs of runs.
    sf1_a, sf1_b: The SF1 of each run.
    """

    difference: float
    interval: tuple[float, float]
    p: float
    significant: bool
    sf1_a: tuple[float, ...]
    sf1_b: tuple[float, ...]
    pairs_won: int
    pairs_needed: int
    n_pairs: int


def compare(
    gold: Sequence[Record],
    runs_a: Sequence[Run],
    runs_b: Sequence[Run],
    *,
    official: bool = False,
    ignore_holders: bool = False,
    resamples: int = 100_000,
    seed: int = 0,
) -> Comparison:
    """Test whether one system's lead is more than the luck of the test set.

    A resample draws records, and each brings its predictions from every run of both systems.
    Runs on the same record are far from independent, so drawing them apart would understate p.
    """
    if not runs_a or not runs_b:
        raise SsaError("A comparison needs at least one run of each system.")
    tallies = _tallies(gold, [*runs_a, *runs_b], official, ignore_holders)
    a, b = np.split(_f1(tallies.sum(axis=0)), [len(runs_a)])
    drawn_a, drawn_b = np.split(_resample(tallies, resamples, seed), [len(runs_a)])
    # Rounded, or the same runs in another order would differ by 1e-16.
    difference = round(float(a.mean() - b.mean()), 12) + 0.0
    differences = drawn_a.mean(axis=0) - drawn_b.mean(axis=0)
    leader = np.sign(difference)
    p = _p(leader * difference, leader * differences)
    pairs = list(product(range(len(a)), range(len(b))))
    won = sum(
        _p(leader * (a[i] - b[j]), leader * (drawn_a[i] - drawn_b[j])) < ALPHA for i, j in pairs
    )
    needed = -(-len(pairs) * 15 // 25)
    return Comparison(
        difference=difference,
        interval=_percentiles(differences),
        p=p,
        significant=p < ALPHA and won >= needed,
        sf1_a=tuple(a.tolist()),
        sf1_b=tuple(b.tolist()),
        pairs_won=won,
        pairs_needed=needed,
        n_pairs=len(pairs),
    )


def interval(
    gold: Sequence[Record],
    predicted: Run,
    *,
    official: bool = False,
    ignore_holders: bool = False,
    resamples: int = 10_000,
    seed: int = 0,
) -> tuple[float, float]:
    """The 95% percentile interval of one system's SF1."""
    tallies = _tallies(gold, [predicted], official, ignore_holders)
    return _percentiles(_resample(tallies, resamples, seed))


def _tallies(gold: Run, runs: Sequence[Run], official: bool, ignore_holders: bool) -> Floats:
    """RETURNS: (n_records, n_runs, 4), a `Tally` in the last axis."""
    if not gold:
        raise SsaError("The gold has no records to resample. Give a file with annotated text.")
    paired = (pair_up(gold, run, official=official, ignore_holders=ignore_holders) for run in runs)
    return np.stack(
        [[graph_tally(pair) for pair in pairs] for pairs in paired], axis=1, dtype=float
    )


def _resample(tallies: Floats, resamples: int, seed: int) -> Floats:
    """RETURNS: (n_runs, resamples), each run's SF1 on the same draws."""
    generator = np.random.default_rng(seed)
    n_records = len(tallies)
    step = max(DRAWS_AT_ONCE // max(n_records, tallies[0].size), 1)
    scores = []
    for done in range(0, resamples, step):
        n_rows = min(step, resamples - done)
        draws = generator.integers(n_records, size=(n_rows, n_records))
        draws += np.arange(n_rows)[:, None] * n_records
        counts = np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape)
        scores.append(_f1(np.tensordot(counts.astype(float), tallies, axes=1)))
    return np.concatenate(scores).T


def _f1(totals: Floats) -> Floats:
    precision = totals[..., 0] / np.maximum(totals[..., 1], 1)
    recall = totals[..., 2] / np.maximum(totals[..., 3], 1)
    return 2 * precision * recall / np.maximum(precision + recall, np.finfo(float).tiny)


def _p(lead: float, resampled: Floats) -> float:
    """How often a resample doubles the lead (Berg-Kirkpatrick et al., 2012).

    Resamples centre on the observed lead, so that is how often chance alone gives one as large.
    """
    if lead <= 0:
        return 1.0
    # A resample that doubles the lead exactly counts, whichever way it was rounded.
    return (int(np.count_nonzero(resampled >= 2 * lead - 1e-12)) + 1) / (len(resampled) + 1)


def _percentiles(values: Floats) -> tuple[float, float]:
    low, high = np.quantile(values, [ALPHA / 2, 1 - ALPHA / 2])
    return float(low), float(high)
