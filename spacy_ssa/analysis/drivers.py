"""How each theme goes with the rating, allowing for the others: a linear regression."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import t as student

from spacy_ssa.analysis.evidence import ALPHA, Signal

FEWEST_RATED, FEWEST_MENTIONS = 30, 8


@dataclass(frozen=True, slots=True)
class Driver:
    """`low` and `high` bound a 95% interval. `is_clear` allows for the number of themes too."""

    signal: Signal
    effect: float
    low: float
    high: float
    n_reviews: int
    is_clear: bool


@dataclass(frozen=True, slots=True)
class Drivers:
    """The costliest first. There are none if too few reviews are rated, or all alike."""

    mean: float
    n_rated: int
    drivers: list[Driver]


def find_drivers(
    ratings: np.ndarray, signals: Sequence[Signal], others: Sequence[Signal]
) -> Drivers:
    """ratings: Each review's, or NaN. others: Allowed for, but not ranked."""
    is_rated = ~np.isnan(ratings)
    y = ratings[is_rated]
    terms = [
        s
        for s in (*signals, *others)
        if FEWEST_MENTIONS <= is_rated[s.reviews].sum() <= len(y) - FEWEST_MENTIONS
    ]
    terms = terms[: len(y) // 5]
    if len(y) < FEWEST_RATED or not terms or not np.ptp(y):
        return Drivers(float(y.mean()) if len(y) else 0.0, len(y), [])
    x = np.zeros((len(ratings), len(terms) + 1), dtype=np.float32)
    x[:, -1] = 1
    for column, signal in enumerate(terms):
        x[signal.reviews, column] = 1
    x = x[is_rated]
    # The small ridge gives themes that always go together a vast interval, and no false certainty.
    inverse = np.linalg.inv((x.T @ x).astype(float) + 1e-6 * np.eye(x.shape[1]))
    effects = inverse @ (x.T @ y)
    squares, freedom = (y - x @ effects) ** 2, len(y) - x.shape[1]
    # Stars vary more in some reviews than in others, so take White's errors where they are larger.
    robust = np.diag(inverse @ ((x.T * squares) @ x) @ inverse) * len(y)
    errors = np.sqrt(np.maximum(robust, np.diag(inverse) * squares.sum()) / freedom)
    usual, strict = student.isf([ALPHA / 2, ALPHA / 2 / len(terms)], freedom)
    drivers = [
        Driver(
            signal,
            effect,
            effect - usual * error,
            effect + usual * error,
            int(n),
            abs(effect) > strict * error + 1e-3,
        )
        for signal, effect, error, n in zip(
            terms, effects.tolist(), errors.tolist(), x.sum(0), strict=False
        )
        if signal in signals and usual * error < np.ptp(y)
    ]
    return Drivers(float(y.mean()), len(y), sorted(drivers, key=lambda driver: driver.effect))
