"""The error that a user's mistake raises, and the record of one that we could mend."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass


class SsaError(ValueError):
    """A problem with the user's input or setup. The message gives the place, problem and fix."""


@dataclass(frozen=True, slots=True)
class Repair:
    """One change made to annotated data on its way in or out.

    `kind` is a short fixed phrase, such as "dropped an empty expression", to count repairs by.
    """

    file: str
    record: str
    kind: str
    detail: str = ""

    def __str__(self) -> str:
        place = ", ".join(part for part in (self.file, self.record) if part)
        return f"{place}: " * bool(place) + self.kind + (f" ({self.detail})" if self.detail else "")


def summarize(repairs: Iterable[Repair]) -> list[str]:
    """One line per kind of repair: its first case and how many more there are."""
    first: dict[str, Repair] = {}
    counts: Counter[str] = Counter()
    for repair in repairs:
        first.setdefault(repair.kind, repair)
        counts[repair.kind] += 1
    return [
        str(first[kind]) + (f", and {count - 1} more like it" if count > 1 else "")
        for kind, count in counts.most_common()
    ]
