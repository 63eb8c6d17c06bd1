"""The kept columns that a report uses: the date, the rating, and the groups to compare."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from spacy_ssa.analysis.dates import AmbiguousDates, read_dates
from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Result
from spacy_ssa.core.stars import RATING_NAMES, read_number
from spacy_ssa.formats.results.schema import kept_name
from spacy_ssa.formats.tables.table import name_key, no_column

_DATE_NAME = re.compile(r"dat[eua]|fecha|time|month|day|created|posted|published|submitted|^at$")
_WRITTEN_DATE = re.compile(r"\d{1,4}[-/.]\w{1,9}[-/.]\d{1,4}\b")
_LEAST_READ = 0.8


@dataclass(frozen=True, slots=True, kw_only=True)
class Facets:
    """Names of columns. None leaves the choice to us, and "" says to use none."""

    date: str | None = None
    rating: str | None = None
    split_by: tuple[str, ...] = ()
    date_order: str | None = None

    @property
    def names(self) -> list[str]:
        return [name for name in (self.date, self.rating, *self.split_by) if name]


def choose_facets(asked: Facets, kept: Sequence[str], sample: Sequence[Result]) -> Facets:
    """The user's columns under their kept names, and the obvious ones in place of None."""

    def cells(column: str) -> list[str]:
        return [cell for result in sample if (cell := result.kept[column].strip())]

    def choose(
        name: str | None, flag: str, usual: list[str], fits: Callable[[str, list[str]], bool]
    ) -> str:
        if name is None:
            return next(
                (column for column in usual if cells(column) and fits(column, cells(column))), ""
            )
        if name and cells(column := _require(name, kept, flag)) and not fits(column, cells(column)):
            raise SsaError(
                f'The column "{name}" holds "{cells(column)[0]:.40}" and the like, which cannot be '
                f"read as {flag[2:]}s. Choose another with {flag}."
            )
        return name and column

    keys = {column: name_key(column.removeprefix("input_")) for column in kept}
    dated = sorted(
        (c for c in kept if _DATE_NAME.search(keys[c])), key=lambda c: "date" not in keys[c]
    )
    dated += (
        c for c in kept if all(map(_WRITTEN_DATE.match, cells(c))) and "version" not in keys[c]
    )
    rated = [
        c for name in (*RATING_NAMES, "star", "nps") for c in kept if keys[c] == name_key(name)
    ]
    rated += (c for c in kept if keys[c].endswith(("rating", "stars")))
    return replace(
        asked,
        date=choose(asked.date, "--date", dated, _are_dates),
        rating=choose(asked.rating, "--rating", rated, _are_ratings),
        split_by=tuple(
            dict.fromkeys(_require(name, kept, "--split-by") for name in asked.split_by)
        ),
    )


def _require(name: str, kept: Sequence[str], flag: str) -> str:
    keys = {name_key(name), name_key(kept_name(name))}
    if not (alike := [column for column in kept if name_key(column) in keys]):
        raise no_column("The kept data", name, kept, f"Choose one of them with {flag}.")
    return name if name in alike else alike[0]


def _are_dates(column: str, cells: list[str]) -> bool:
    with suppress(AmbiguousDates):
        days = read_dates(cells[:: len(cells) // 30 + 1], column)
        return sum(map(bool, days)) >= _LEAST_READ * len(days)
    return True


def _are_ratings(column: str, cells: list[str]) -> bool:
    numbers = [n for cell in cells if (n := read_number(cell)) is not None and 0 <= n <= 100]
    return len(numbers) >= _LEAST_READ * len(cells)
