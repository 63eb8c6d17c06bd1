"""Groups of reviews, and how each theme's share in one differs from its share in the others."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from spacy_ssa.analysis.dates import AmbiguousDates, read_dates
from spacy_ssa.analysis.evidence import ALPHA, Signal, corrected_p, counts_by
from spacy_ssa.analysis.tally import Coded, Ints, Mask
from spacy_ssa.core.printable import shorten

MOST_GROUPS = 40
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = re.compile(rf"({'|'.join(_MONTHS)})(uary|ruary|ch|il|e|y|ust|tember|ober|ember)?")


@dataclass(frozen=True, slots=True)
class Contrast:
    """`marks` is 1 where a group's share is really higher than the others', and -1 where lower."""

    signal: Signal
    counts: Ints
    marks: Ints
    p: np.ndarray


@dataclass(frozen=True, slots=True)
class Comparison:
    """`numbers` has each review's group, or -1 past the largest groups. Real differences lead."""

    column: str
    groups: list[str]
    n_values: int
    numbers: Ints
    sizes: Ints
    contrasts: list[Contrast]


def compare(
    column: str, cells: Coded[str], signals: Sequence[Signal], is_evidence: Mask
) -> Comparison:
    largest = np.argsort(-np.bincount(cells.codes), kind="stable")[:MOST_GROUPS]
    values = in_reading_order([cells.values[code] for code in largest])
    places = {value: place for place, value in enumerate(values)}
    numbers = np.array([places.get(value, -1) for value in cells.values], dtype=np.int64)[
        cells.codes
    ]
    sizes, counts = counts_by(numbers, len(values), signals)
    own_sizes, own_counts = counts_by(np.where(is_evidence, numbers, -1), len(values), signals)
    totals = np.array([is_evidence[signal.reviews].sum() for signal in signals], dtype=np.int64)
    p = corrected_p(own_counts, own_sizes, totals, int(is_evidence.sum()))
    marks = np.sign(own_counts * is_evidence.sum() - totals[:, None] * own_sizes) * (p < ALPHA)
    contrasts = [Contrast(*row) for row in zip(signals, counts, marks, p, strict=True)]
    contrasts.sort(key=lambda contrast: contrast.p.min() if contrast.marks.any() else 1)
    groups = [shorten(value, 100) or "(blank)" for value in values]
    return Comparison(column, groups, len(cells.values), numbers, sizes, contrasts)


def in_reading_order(values: Sequence[str]) -> list[str]:
    """Dates in time order. Else alphabetical, with 9 before 10 and the blank value last."""
    filled = [value for value in values if value]
    with suppress(AmbiguousDates):
        if filled and read_dates(filled[:1], "")[0] and all(days := read_dates(filled, "")):
            order = dict(zip(filled, map(str, days), strict=True))
            return sorted(values, key=lambda value: (not value, order.get(value, ""), value))

    def key(value: str) -> list[tuple[int, int, str]]:
        words = re.findall(r"\d+|[^\W\d]+", value.lower())
        if words and _MONTH.fullmatch(words[0]) and all(map(str.isdecimal, words[1:])):
            words = [*words[1:], str(_MONTHS.index(words[0][:3]))]
        return [(0, int(word[:18]), "") if word.isdecimal() else (1, 0, word) for word in words]

    return sorted(values, key=lambda value: (not value, key(value)))
