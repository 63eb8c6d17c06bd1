"""Ratings as people write them."""

import re

RATING_NAMES = ("stars", "rating", "star rating", "review rating", "ratings", "overall", "score")

_NUMBER = re.compile(
    r"(?:rated\s+)?([-+]?[0-9]{1,3}(?:[.,][0-9]{1,6})?)"
    r"\s*(?:(?:/|out of|of)\s*[0-9.,]+)?\s*(?:stars?|★)?",
    re.IGNORECASE,
)


def read_number(cell: str) -> float | None:
    """The number in "4", "4,5", "4/5", "4.0 out of 5 stars" or "★★★★☆"."""
    cell = cell.strip().replace("\ufe0f", "")
    if re.fullmatch("[★⭐]+☆*", cell):
        return float(len(cell.rstrip("☆")))
    match = _NUMBER.fullmatch(cell)
    return float(match[1].replace(",", ".")) if match else None
