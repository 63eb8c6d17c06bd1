"""What the statistics share: which reviews raise which theme, and when a difference is real."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import hypergeom

from spacy_ssa.analysis.tally import Ints, Mask, Tally, grouped
from spacy_ssa.analysis.themes import Themes
from spacy_ssa.core.tones import NEUTRAL

ALPHA = 0.05
FEWEST_REVIEWS = 20
"""No claim is made on a smaller group or period."""
_MOST_SIGNALS = 120
_SHORTEST_COPY = 30
"""In characters. Many people write "Great app" without copying each other."""


@dataclass(frozen=True, slots=True, eq=False)
class Signal:
    """A theme on one side, such as the complaints about rooms, and the reviews that have it."""

    theme: int
    side: int
    reviews: Ints


def signals_of(tally: Tally, themes: Themes, kind: str = "theme") -> list[Signal]:
    """The commonest first."""
    n_sides = len(tally.sides)
    groups = grouped(themes.numbers * n_sides + tally.side[themes.opinions], themes.opinions)
    signals = (
        Signal(*divmod(key, n_sides), np.unique(tally.review[own])) for key, own in groups.items()
    )
    own = (
        s
        for s in signals
        if themes.themes[s.theme].kind == kind and tally.sides[s.side].tone != NEUTRAL
    )
    return sorted(own, key=lambda signal: -len(signal.reviews))[:_MOST_SIGNALS]


def independent(tally: Tally) -> Mask:
    """The reviews that count as evidence. Where a third are copies, that is no accident."""
    is_copy = tally.is_duplicate & (tally.lengths >= _SHORTEST_COPY)
    return ~is_copy if is_copy.sum() < tally.n_reviews / 3 else np.ones_like(is_copy)


def counts_by(groups: Ints, n_groups: int, signals: Sequence[Signal]) -> tuple[Ints, Ints]:
    """groups: Each review's, or -1. RETURNS: Sizes, and counts: (n_signals, n_groups)."""
    rows = [
        np.bincount(own + 1, minlength=n_groups + 1)[1:]
        for own in (groups, *(groups[s.reviews] for s in signals))
    ]
    return rows[0], np.array(rows[1:], dtype=np.int64).reshape(len(signals), n_groups)


def corrected_p(counts: Ints, sizes: Ints, totals: Ints, n_reviews: int) -> np.ndarray:
    """Fisher's exact test of each group against the other reviews, with Bonferroni's correction.

    counts: (n_signals, n_groups). sizes: (n_groups,). totals: (n_signals,).
    """
    is_tested = (sizes >= FEWEST_REVIEWS) & (n_reviews - sizes >= FEWEST_REVIEWS)
    tested, population = counts[:, is_tested], (n_reviews, totals[:, None], sizes[is_tested])
    tails = np.minimum(hypergeom.cdf(tested, *population), hypergeom.sf(tested - 1, *population))
    # Two groups that make up the whole are one comparison.
    is_pair = len(sizes) == 2 and sizes.sum() == n_reviews
    p = np.ones(counts.shape)
    p[:, is_tested] = np.minimum(2 * tails * tested.size / (1 + is_pair), 1)
    return p
