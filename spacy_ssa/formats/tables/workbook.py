"""Excel and OpenDocument workbooks. What a cell or a sheet cannot hold continues in another."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import count, takewhile
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from spacy_ssa.core.atomic import atomic_write
from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.tables.header import Line, grid_table, head, named_header
from spacy_ssa.formats.tables.table import Cell, Row, Table, cell_text, listing, name_key

SHEET_ROWS = 1_048_576
CELL_UNITS = 32_767  # Of UTF-16.
_SHEET = "Opinions"


def read(path: Path, hints: Collection[str], sheet: str | None = None) -> Table:
    """Read the named sheet, or else the longest of those that have a hinted column."""
    sheets = _load(path)
    parts = {name: _parts(name, sheets) for name in sheets}
    continuations = {name for names in parts.values() for name in names[1:]}
    choices = [name for name in sheets if name not in continuations]
    if sheet is None:
        chosen = max(
            choices,
            key=lambda n: (bool(named_header(head(_lines(sheets[n])), hints)), sheets[n].height),
        )
    elif matches := [name for name in choices if name_key(name) == name_key(sheet)]:
        chosen = sheet if sheet in matches else matches[0]
    else:
        raise SsaError(
            f'{path}: there is no sheet "{sheet}" with data. Its sheets are {listing(choices)}. '
            "Choose one with --sheet."
        )
    first, *rest = (_table(str(path), sheets[name], hints) for name in parts[chosen])
    for table, name in zip(rest, parts[chosen][1:], strict=True):
        if table.columns != first.columns:
            raise SsaError(f'{path}: "{name}" has other columns than "{chosen}". Make them alike.')

    def rows() -> Iterator[Row]:
        yield from first.rows()
        for table, name in zip(rest, parts[chosen][1:], strict=True):
            yield from (replace(row, place=f'{row.place} of "{name}"') for row in table.rows())

    notes = first.notes
    if sheet is None and (others := [name for name in choices if name != chosen]):
        notes += (f'{path}: the sheet "{chosen}" is read, and not {listing(others)}.',)
    return _join_continued_cells(replace(first, rows=rows, notes=notes))


def write(path: Path, columns: Sequence[str], rows: Callable[[], Iterable[Sequence[Cell]]]) -> None:
    """Write strings as text, never as formulas. `rows` is called twice."""
    n_parts = [1] * len(columns)
    for row in rows():
        n_parts = [max(n, len(_split(cell))) for n, cell in zip(n_parts, row, strict=True)]
    extra = [(index, part) for index, n in enumerate(n_parts) for part in range(1, n)]
    header = [*columns, *(_part_name(columns[index], part + 1) for index, part in extra)]
    with atomic_write(path) as draft:
        book = Workbook(draft, {"constant_memory": True, "use_zip64": True})
        # A fixed date makes equal results equal files.
        book.set_properties({"created": datetime(2000, 1, 1)})
        sheet, number = _add_sheet(book, header), 0
        for row in rows():
            number += 1
            if number == SHEET_ROWS:
                sheet, number = _add_sheet(book, header), 1
            pieces = [_split(cell) for cell in row]
            cells = [cell[0] for cell in pieces]
            cells += [pieces[i][part] if part < len(pieces[i]) else None for i, part in extra]
            _write_row(sheet, number, cells)
        try:
            book.close()
        except FileCreateError as error:
            raise SsaError(f"{path} cannot be written ({error}). Choose another place.") from None


def _load(path: Path) -> dict[str, CalamineSheet]:
    """The visible sheets that hold data."""
    try:
        # From a file object, the format is told by content and not by suffix.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            sheets = {name: book.get_sheet_by_name(name) for name in names}
    except CalamineError as error:
        raise SsaError(
            f"{path} cannot be read as a workbook ({error}). If it is an archive, unpack it. "
            "Otherwise save it again as .xlsx, without a password."
        ) from None
    if filled := {name: sheet for name, sheet in sheets.items() if sheet.height}:
        return filled
    raise SsaError(f"{path} is empty. Save or export it again.")


def _lines(sheet: CalamineSheet) -> Iterator[Line]:
    for number, values in enumerate(sheet.iter_rows(), start=1):
        yield number, [cell_text(value) for value in values]


def _table(name: str, sheet: CalamineSheet, hints: Collection[str]) -> Table:
    return grid_table(name, lambda: _lines(sheet), hints)


def _part_name(name: str, part: int) -> str:
    return name if part == 1 else f"{name}, part {part}"


def _parts(name: str, names: Collection[str]) -> list[str]:
    """A sheet or column, and those that continue it."""
    return list(takewhile(names.__contains__, (_part_name(name, part) for part in count(1))))


def _join_continued_cells(table: Table) -> Table:
    parts = {column: _parts(column, table.columns) for column in table.columns}
    continuations = {name for names in parts.values() for name in names[1:]}
    if not continuations:
        return table
    columns = tuple(column for column in table.columns if column not in continuations)
    groups = [[table.columns.index(name) for name in parts[column]] for column in columns]

    def rows() -> Iterator[Row]:
        for row in table.rows():
            yield replace(row, cells=tuple("".join(row.cells[i] for i in g) for g in groups))

    return replace(table, columns=columns, rows=rows)


def _split(cell: Cell) -> Sequence[Cell]:
    if not isinstance(cell, str) or len(cell) <= CELL_UNITS // 2:
        return [cell]
    size = CELL_UNITS if max(cell) <= "\uffff" else CELL_UNITS // 2
    return [cell[start : start + size] for start in range(0, len(cell), size)]


def _add_sheet(book: Workbook, header: Sequence[str]) -> Any:
    sheet = book.add_worksheet(_part_name(_SHEET, len(book.worksheets()) + 1))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, SHEET_ROWS - 1, len(header) - 1)
    # Typing "- none" or "10/10" into a cell that is formatted as text leaves it text.
    as_text = book.add_format({"num_format": "@"})
    widths = {"text": 70, "expression": 28, "target": 24, "holder": 14}
    for index, name in enumerate(header):
        sheet.set_column(index, index, widths.get(name, 12), as_text if name in widths else None)
    sheet.set_row(0, None, book.add_format({"bold": True}))
    _write_row(sheet, 0, header)
    return sheet


def _write_row(sheet: Any, number: int, cells: Sequence[Cell]) -> None:
    for index, cell in enumerate(cells):
        if isinstance(cell, int | float):
            sheet.write_number(number, index, cell)
        elif cell and cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter would take this for its own markup, and leave it unescaped.
            sheet.write_rich_string(number, index, cell[0], cell[1], cell[2:])
        elif cell:
            sheet.write_string(number, index, cell)
