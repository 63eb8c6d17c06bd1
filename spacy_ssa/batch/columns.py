"""Choosing the columns of an input table: its texts, its ids, and those to keep."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.results.schema import kept_name
from spacy_ssa.formats.tables.table import TEXT_NAMES, Table, distinct_names, listing, name_key

_HEAD = 500
_PROSE_LETTERS = 12
_LEAD = 3  # How many times longer than the next column an unnamed one must be.


@dataclass(frozen=True, slots=True, kw_only=True)
class ColumnChoice:
    """The user's names for columns. None leaves the choice to us, and keeps every column."""

    text: str | None = None
    id: str | None = None
    keep: Sequence[str] | None = None
    split_by: str | None = None

    @property
    def names(self) -> list[str]:
        return [name for name in (self.text, self.id, self.split_by, *(self.keep or ())) if name]


@dataclass(frozen=True, slots=True, kw_only=True)
class Columns:
    """Indices into a row. `kept` and `split_by` use the names that columns have in results."""

    text: int
    id: int | None
    kept: dict[str, int]
    split_by: str | None


def choose_columns(table: Table, choice: ColumnChoice) -> Columns:
    def require(name: str, flag: str) -> int:
        return table.require(name, f"Choose one with {flag}.")

    text = _text_column(table) if choice.text is None else require(choice.text, "--text")
    if choice.id is None:
        id = table.find("id", f"{table.columns[text]} id", "review id")
    else:
        id = require(choice.id, "--id")
    if choice.keep is None:
        indices = list(range(len(table.columns)))
    else:
        # "--keep a,b" is two columns, unless one has that name.
        lists = (
            [name] if table.find(name) is not None else name.split(",") for name in choice.keep
        )
        indices = [require(name, "--keep") for names in lists for name in names if name.strip()]
    indices = [index for index in dict.fromkeys(indices) if index not in (text, id)]
    split = None if choice.split_by is None else require(choice.split_by, "--split-by")
    if split is not None and split not in indices:
        indices.append(split)
    names = distinct_names(kept_name(table.columns[index]) for index in indices)
    return Columns(
        text=text,
        id=id,
        kept=dict(zip(names, indices, strict=True)),
        split_by=None if split is None else names[indices.index(split)],
    )


def _text_column(table: Table) -> int:
    """The only column, the one with a usual name, or the one with by far the most prose."""
    if len(table.columns) == 1:
        return 0
    rows = [row.cells for row in islice(table.rows(), _HEAD)]
    columns = [[row[index] for row in rows] for index in range(len(table.columns))]
    usual = set(map(name_key, TEXT_NAMES))
    named = [index for index, name in enumerate(table.columns) if name_key(name) in usual]
    # A column called "review" may hold stars, and one called "comments" a count.
    named = [index for index in named if not _is_numeric(columns[index])]
    named = [index for index in named if name_key(table.columns[index]) == "text"] or named
    prose = [sum(map(_prose_letters, cells)) for cells in columns]
    if len(named) == 1 and (prose[named[0]] or not any(prose)):
        return named[0]
    candidates = named if len(named) > 1 else range(len(columns))
    best, second, *_ = sorted(candidates, key=lambda index: -prose[index])
    n_filled = sum(bool(cell.strip()) for cell in columns[best])
    if prose[best] > _LEAD * prose[second] and prose[best] >= _PROSE_LETTERS * n_filled:
        return best
    raise SsaError(
        f"{table.name}: it is not obvious which column holds the texts. "
        f"Its columns are {listing(table.columns)}. Choose one with --text."
    )


def _is_numeric(cells: Sequence[str]) -> bool:
    joined = "".join(cells)
    return bool(re.search(r"\d", joined)) and not re.search(r"[^\W\d_]", joined)


def _prose_letters(cell: str) -> int:
    """Codes, links and addresses have no spaces, and nor has Chinese, which is not ASCII."""
    if cell.isascii() and " " not in cell.strip():
        return 0
    return sum(map(str.isalpha, cell[:2000]))
