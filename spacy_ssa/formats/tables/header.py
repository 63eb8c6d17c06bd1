"""Finding the table in a grid of cells, under any title and among empty rows and columns."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import islice

from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.tables.table import Row, Table, distinct_names, name_key

Line = tuple[int, list[str]]
"""A row's number, as a spreadsheet shows it, and its cells."""

_HEAD = 200
_MAX_TITLE_ROWS = 30
_NUMBER = re.compile(r"\s*[-+]?\d[\d.,:/ -]*")


def head(lines: Iterable[Line]) -> list[Line]:
    """The first lines that are not empty."""
    return list(islice((line for line in lines if _extent(line[1])), _HEAD))


def named_header(lines: Sequence[Line], hints: Collection[str]) -> Line | None:
    """The line that has one of the hinted column names. The widest, as a title can have one."""
    keys = set(map(name_key, hints))
    named = [
        (number, cells)
        for index, (number, cells) in enumerate(lines[:_MAX_TITLE_ROWS])
        if any(name_key(cell) in keys for cell in cells if cell)
        and (index == 0 or not any(map(_NUMBER.fullmatch, cells)))
    ]
    return max(named, key=lambda line: _extent(line[1]), default=None)


def grid_table(name: str, lines: Callable[[], Iterator[Line]], hints: Collection[str]) -> Table:
    first = head(lines())
    if not first:
        raise SsaError(f"{name} is empty. Save or export it again.")
    named = named_header(first, hints)
    start, header = named or _first_full_line(first)
    notes = []
    if n_above := sum(number < start for number, _ in first):
        notes.append(f"{name}: the table starts at row {start}; {n_above} above it passed over.")
    if not named and _is_data(header):
        notes.append(f"{name}: row {start} is read as data, since it does not look like a header.")
        start, header = start - 1, [""] * len(header)
    names = [" ".join(cell.lstrip("\ufeff").split()) for cell in header]

    def body() -> Iterator[Line]:
        return (line for line in lines() if line[0] > start)

    used = {index for index, column in enumerate(names) if column}
    if len(used) < len(names):
        for _, cells in body():
            used.update(index for index, cell in enumerate(cells[: len(names)]) if cell.strip())
    indices = sorted(used)
    return Table(
        name=name,
        columns=distinct_names(names[index] or f"column {index + 1}" for index in indices),
        rows=lambda: _rows(body(), names, indices),
        notes=tuple(notes),
    )


def keep_inner_blanks(rows: Iterable[tuple[int, Row]], unit: str) -> Iterator[Row]:
    """Fill the gaps between numbered rows of one cell, where an empty row is an empty text."""
    expected = None
    for number, row in rows:
        yield from (Row(f"{unit} {blank}", ("",)) for blank in range(expected or number, number))
        yield row
        expected = number + 1


def _rows(lines: Iterable[Line], names: Sequence[str], indices: Sequence[int]) -> Iterator[Row]:
    rows = (
        (number, _row(number, cells, len(names), indices))
        for number, cells in lines
        if _extent(cells) and not _repeats_header(cells, names)
    )
    return keep_inner_blanks(rows, "row") if len(indices) == 1 else (row for _, row in rows)


def _row(number: int, cells: Sequence[str], width: int, indices: Sequence[int]) -> Row:
    problem = None
    if (extent := _extent(cells)) > width:
        problem = (
            f"it has {extent} cells for {width} columns; "
            "put double quotes around a text that holds the separator"
        )
    picked = tuple(cells[index] if index < len(cells) else "" for index in indices)
    return Row(f"row {number}", picked, problem)


def _repeats_header(cells: Sequence[str], names: Sequence[str]) -> bool:
    """Exports that were joined have their header again in the middle."""
    return len(cells) == len(names) > 1 and all(
        cell.lstrip("\ufeff").strip() == name for cell, name in zip(cells, names, strict=True)
    )


def _first_full_line(lines: Sequence[Line]) -> Line:
    extents = Counter(_extent(cells) for _, cells in lines)
    usual = max(extents, key=lambda extent: (extents[extent], extent))
    return next(line for line in lines if _extent(line[1]) >= usual)


def _is_data(cells: Sequence[str]) -> bool:
    """Names are not numbers or statements, though a survey's may be questions."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    if len(filled) == 1 and len(filled[0].split()) > 2 and not filled[0].endswith(("?", ":")):
        return True
    return any(
        _NUMBER.fullmatch(cell) or (len(cell.split()) > 2 and cell.endswith((".", "!")))
        for cell in filled
    )


def _extent(cells: Sequence[str]) -> int:
    """The number of cells up to the last that is filled."""
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1].strip(" \t\r\n\x1a")), 0)
