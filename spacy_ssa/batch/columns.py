"""Choosing the columns of an input table: its texts, its ids, and those to keep."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.printable import shorten
from spacy_ssa.formats.results.schema import kept_name
from spacy_ssa.formats.tables.table import TEXT_NAMES, Table, distinct_names, listing, name_key

_REPLIES = ("response", "answer", "message")
_REVIEW = re.compile("review|comment|feedback|complaint", re.IGNORECASE)
_HEAD = 500
_PROSE_LETTERS = 12
_LEAD = 3  # How many times longer than the next column an unnamed one must be.


@dataclass(frozen=True, slots=True, kw_only=True)
class ColumnChoice:
    """The user's names for columns. None leaves the choice to us, and keeps every column."""

    texts: Sequence[str] = ()
    id: str | None = None
    keep: Sequence[str] | None = None
    for_report: Sequence[str] = ()

    @property
    def names(self) -> list[str]:
        return [
            name for name in (*self.texts, self.id, *self.for_report, *(self.keep or ())) if name
        ]


@dataclass(frozen=True, slots=True, kw_only=True)
class Columns:
    """Indices into a row. `kept` uses the names that columns have in results."""

    texts: list[int]
    id: int | None
    kept: dict[str, int]


def choose_columns(table: Table, choice: ColumnChoice) -> Columns:
    def require(name: str, flag: str) -> int:
        return table.require(name, f"Choose one with {flag}.")

    texts = list(dict.fromkeys(require(name, "--text") for name in choice.texts)) or [
        _text_column(table)
    ]
    if choice.id is None:
        id = table.find("id", f"{table.columns[texts[0]]} id", "review id")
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
    indices = [index for index in indices if index not in (*texts, id)]
    indices += (require(name, "--split-by, --date or --rating") for name in choice.for_report)
    indices = list(dict.fromkeys(indices))
    names = distinct_names(kept_name(table.columns[index]) for index in indices)
    return Columns(texts=texts, id=id, kept=dict(zip(names, indices, strict=True)))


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
    # "Response" may be a survey's answer, or the owner's reply to the review beside it.
    reviews = [i for i, name in enumerate(table.columns) if prose[i] and _REVIEW.search(name)]
    is_reply = bool(reviews) and any(name_key(table.columns[i]) in _REPLIES for i in named)
    named = [
        index for index in named if not is_reply or name_key(table.columns[index]) not in _REPLIES
    ]
    if len(named) == 1 and (prose[named[0]] or not any(prose)):
        return named[0]
    candidates = sorted(named if len(named) > 1 else range(len(columns)), key=lambda i: -prose[i])
    best, second, *_ = candidates
    n_filled = sum(bool(cell.strip()) for cell in columns[best])
    leads = prose[best] > _LEAD * prose[second] and prose[best] >= _PROSE_LETTERS * n_filled
    if leads and not (is_reply and name_key(table.columns[best]) in _REPLIES):
        return best
    starts = (
        f'\n  {table.columns[index]}: "{shorten(next(filter(str.strip, columns[index]), ""))}"'
        for index in [index for index in candidates if prose[index]][:5] or candidates[:5]
    )
    raise SsaError(
        f"{table.name}: it is not obvious which column holds the texts. Its columns are "
        f"{listing(table.columns)}. Choose one with --text, or repeat that for several."
        + "".join(starts)
    )


def _is_numeric(cells: Sequence[str]) -> bool:
    joined = "".join(cells)
    return bool(re.search(r"\d", joined)) and not re.search(r"[^\W\d_]", joined)


def _prose_letters(cell: str) -> int:
    """Codes, links and addresses have no spaces, and nor has Chinese, which is not ASCII."""
    if cell.isascii() and " " not in cell.strip():
        return 0
    return sum(map(str.isalpha, cell[:2000]))
