"""A table of text cells, and finding its columns by name."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, time
from typing import Any

from spacy_ssa.core.errors import SsaError

Cell = str | float | None
"""What a writer takes. Readers give text alone, so that "007" and "NA" stay as they are."""

TEXT_NAMES = (
    *("text", "sentence", "review", "review text", "review body", "body", "content", "comment"),
    *("comments", "reviews", "feedback", "message", "response", "answer", "verbatim", "tweet"),
)


@dataclass(frozen=True, slots=True)
class Row:
    """One cell for each column. With a `problem`, the cells may be under the wrong columns."""

    place: str
    cells: tuple[str, ...]
    problem: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Table:
    """`rows` reads the file anew on each call. `notes` say what part of it was passed over."""

    name: str
    columns: tuple[str, ...]
    rows: Callable[[], Iterator[Row]]
    notes: tuple[str, ...] = ()

    def find(self, *names: str) -> int | None:
        """The column with the first of these names. An exact match beats another spelling."""
        keys = [name_key(column) for column in self.columns]
        for name in names:
            if name in self.columns:
                return self.columns.index(name)
            if name_key(name) in keys:
                return keys.index(name_key(name))
        return None

    def require(self, name: str, fix: str) -> int:
        if (index := self.find(name)) is None:
            raise no_column(self.name, name, self.columns, fix)
        return index


def no_column(place: str, name: str, columns: Iterable[str], fix: str) -> SsaError:
    return SsaError(
        f'{place}: there is no column "{name}". Its columns are {listing(columns)}. {fix}'
    )


def listing(names: Iterable[str]) -> str:
    *most, last = [f'"{name}"' for name in names] or ["none"]
    return f"{', '.join(most)} and {last}" if most else last


def name_key(name: str) -> str:
    """What "Review Text", "review_text" and "reviewText" share."""
    return re.sub(r"[\s_.:*\ufeff\u200b-]+", "", name).casefold()


def part_name(name: str, part: int) -> str:
    """The name of a sheet or column that continues another."""
    return name if part == 1 else f"{name}, part {part}"


def distinct_names(names: Iterable[str]) -> tuple[str, ...]:
    """Number the second and later uses of a name."""
    distinct: dict[str, None] = {}
    for name in names:
        candidate, count = name, 1
        while candidate in distinct:
            count += 1
            candidate = f"{name} ({count})"
        distinct[candidate] = None
    return tuple(distinct)


def cell_text(value: Any) -> str:
    """A typed value as a spreadsheet shows it."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, bool | list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    # JSON can hold half of an emoji, which no output file can.
    return re.sub("[\ud800-\udfff]", "\ufffd", str(value))
