"""The geometry of the report's charts, in per cent of their boxes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from spacy_ssa.analysis.drivers import Driver
from spacy_ssa.analysis.evidence import FEWEST_REVIEWS
from spacy_ssa.analysis.trends import Trend, Trends
from spacy_ssa.core.printable import percent


@dataclass(frozen=True, slots=True)
class Bar:
    """A period with few reviews is drawn pale, and does not set the scale."""

    height: int
    is_thin: bool
    is_changed: bool
    note: str


@dataclass(frozen=True, slots=True)
class TrendChart:
    top: str
    bars: list[Bar]


def trend_chart(trend: Trend, trends: Trends) -> TrendChart:
    counts, sizes = trend.counts.tolist(), trends.sizes.tolist()
    shares = [count / max(size, 1) for count, size in zip(counts, sizes, strict=True)]
    solid = [share for share, size in zip(shares, sizes, strict=True) if size >= FEWEST_REVIEWS]
    top = max(solid, default=0) or max(shares) or 1
    changed = range(trend.change.start, trend.change.stop) if trend.change else ()
    bars = [
        Bar(
            round(100 * min(share / top, 1)),
            size < FEWEST_REVIEWS,
            number in changed,
            f"{label}: {count:,} of {size:,}",
        )
        for number, (share, count, size, label) in enumerate(
            zip(shares, counts, sizes, trends.periods.labels, strict=True)
        )
    ]
    return TrendChart(percent(top), bars)


def interval_scale(drivers: Sequence[Driver]) -> Callable[[float], float]:
    """Places an effect on an axis that holds zero and every interval."""
    low, high = min(0, *(d.low for d in drivers)), max(0, *(d.high for d in drivers))
    return lambda effect: round(100 * (effect - low) / (high - low or 1), 1)
