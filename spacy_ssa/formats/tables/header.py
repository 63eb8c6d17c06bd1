"""Finding the table in a grid of cells, under any title and among empty rows and columns."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from statistics import multimode

from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.tables.table import Row, Table, distinct_names, name_key

Line = tuple[int, list[str]]
"""The number of a row that is not empty, as a spreadsheet shows it, and its cells."""

_HEAD, _LONGEST_GAP = 200, 1000
_END: Line = (0, [])
_DATA = re.compile(r"\s*([-+]?\d[\d.,:/ -]*|\S+\s+\S+\s.*[.!]\s*)", re.DOTALL)
_SPLIT = "a line break splits it; put double quotes around a text that holds one"
_WIDE = "it has {} cells for {} columns; put quotes around a text that holds the separator"


def has_name(cells: Iterable[str], hints: Collection[str]) -> bool:
    return not set(map(name_key, hints)).isdisjoint(map(name_key, cells))


def extent(cells: Sequence[str]) -> int:
    """The number of cells up to the last that is filled."""
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1].strip(" \t\r\n\x1a")), 0)


def grid_table(
    name: str, lines: Callable[[], Iterator[Line]], hints: Collection[str], row: int | None
) -> Table:
    """row: The header's, if the user gave it. 0 says that there is none."""
    if not (head := list(islice(lines(), _HEAD))):
        raise SsaError(f"{name} is empty. Save or export it again.")
    start, header, notes = _header(head, hints)
    if row is not None:
        blank = [""] * max(len(cells) for _, cells in head)
        start, header, notes = row, dict(head).get(row, blank), []
    names = [" ".join(cell.split()) for cell in header]
    used = {index for index, column in enumerate(names) if column}
    for _, cells in (line for line in lines() if line[0] > start) if "" in names else ():
        used.update(index for index, cell in enumerate(cells[: len(names)]) if cell.strip())
    indices = sorted(used)

    def rows() -> Iterator[tuple[int, Row]]:
        for number, cells, problem in _checked((x for x in lines() if x[0] > start), len(names)):
            # Exports that were joined have their header again in the middle.
            if len(names) < 2 or [cell.lstrip("\ufeff").strip() for cell in cells] != names:
                picked = tuple(cells[i] if i < len(cells) else "" for i in indices)
                yield number, Row(f"row {number}", picked, problem)

    return Table(
        name=name,
        columns=distinct_names(names[index] or f"column {index + 1}" for index in indices),
        rows=lambda: keep_inner_blanks(rows(), "row"),
        notes=tuple(f"{name}: {note}." for note in notes),
    )


def keep_inner_blanks(rows: Iterable[tuple[int, Row]], unit: str) -> Iterator[Row]:
    """Fill the gaps between numbered rows of one cell, where an empty row is an empty text."""
    for (before, _), (number, row) in pairwise(chain([(0, Row("", ()))], rows)):
        if before and len(row.cells) == 1 and number - before < _LONGEST_GAP:
            yield from (Row(f"{unit} {blank}", ("",)) for blank in range(before + 1, number))
        yield row


def _header(head: Sequence[Line], hints: Collection[str]) -> tuple[int, list[str], list[str]]:
    """Titles are narrower than the table, or stand apart above a row of usual names."""
    width = max(multimode(extent(cells) for _, cells in head))
    for n_above, ((row, cells), (after, below)) in enumerate(pairwise([*head, _END])):  # noqa: B007
        is_named = has_name(cells, hints)
        is_loose = after > row + 1 or 2 * sum(map(bool, cells)) <= width
        is_apart = is_loose and not is_named and has_name(below, hints)
        if extent(cells) >= (min(width, 2) if is_named else width) and not is_apart:
            break
    notes = [f"the table starts at row {row}; {n_above} above it passed over"] * bool(n_above)
    is_data, words = any(map(_DATA.fullmatch, cells)), " ".join(cells).split()
    if width == 1 and len(words) > 1 and not words[-1].endswith(("?", ":")):
        is_data = len(words) > 2 or not has_name(words, hints)
    if is_data and not is_named:
        notes.append(f"row {row} is read as data; if it is the header, give --header {row}")
        return row - 1, [""] * len(cells), notes
    if not is_named or any(map(_DATA.fullmatch, cells)):
        notes.append(f"row {row} is read as the header; if it is data, give --header 0")
    return row, cells, notes


def _checked(lines: Iterable[Line], width: int) -> Iterator[tuple[int, list[str], str | None]]:
    """A short row is sound, unless its first cell reads as the rest of the text above it."""
    held: list[Line] = []
    for line in chain(lines, [_END]):
        if not (held and 0 < len(line[1]) < width and _prose(line[1]) > _prose(held[0][1])):
            for number, cells in held:
                wide = _WIDE.format(extent(cells), width) if extent(cells) > width else None
                yield number, cells, _SPLIT if len(held) > 1 else wide
            held = []
        held.append(line)


def _prose(cells: Sequence[str]) -> int:
    return (" " in cells[0].strip()) + cells[0].rstrip().endswith((".", "!", "?"))
