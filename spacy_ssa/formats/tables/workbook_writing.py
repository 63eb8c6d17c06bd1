"""Writing Excel workbooks. What a cell or a sheet cannot hold continues in another."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from traceback import walk_tb
from typing import Any, NamedTuple
from zipfile import ZipFile

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from spacy_ssa.core.atomic import atomic_write
from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.tables.table import Cell, part_name

SHEET_ROWS = 1_048_576
CELL_UNITS = 32_767  # Of UTF-16.
_TEXT_WIDTHS = {"text": 70, "finding": 120, "theme": 32, "expression": 28, "target": 24}
_TEXT_WIDTHS |= {"thing": 24, "holder": 14}


class Sheet(NamedTuple):
    """`rows` is called twice."""

    name: str
    columns: Sequence[str]
    rows: Callable[[], Iterable[Sequence[Cell]]]


def write_workbook(path: Path, sheets: Iterable[Sheet]) -> None:
    """Write strings as text, never as formulas."""
    with atomic_write(path) as draft:
        book = Workbook(draft, {"constant_memory": True, "use_zip64": True})
        # A fixed date makes equal results equal files.
        book.set_properties({"created": datetime(2000, 1, 1)})
        for sheet in sheets:
            _write_sheet(book, sheet)
        try:
            book.close()
        except FileCreateError as error:
            _close_archives(error.args[0])
            raise SsaError(f"{path} cannot be written ({error}). Choose another place.") from None


def _close_archives(error: OSError) -> None:
    """XlsxWriter leaves its archive open, which would fail again, aloud, when it is collected."""
    for frame, _ in walk_tb(error.__traceback__):
        for archive in (own for own in frame.f_locals.values() if isinstance(own, ZipFile)):
            with suppress(OSError, ValueError):
                archive.close()


def _write_sheet(book: Workbook, table: Sheet) -> None:
    n_parts = [1] * len(table.columns)
    for row in table.rows():
        n_parts = [max(n, len(_split(cell))) for n, cell in zip(n_parts, row, strict=True)]
    extra = [(index, part) for index, n in enumerate(n_parts) for part in range(1, n)]
    header = [*table.columns, *(part_name(table.columns[i], part + 1) for i, part in extra)]
    sheet = _add_sheet(book, table.name, header)
    for number, row in enumerate(table.rows()):
        n_full, place = divmod(number, SHEET_ROWS - 1)
        if n_full and not place:
            sheet = _add_sheet(book, part_name(table.name, n_full + 1), header)
        pieces = [_split(cell) for cell in row]
        cells = [cell[0] for cell in pieces]
        cells += [pieces[i][part] if part < len(pieces[i]) else None for i, part in extra]
        _write_row(sheet, place + 1, cells)


def _split(cell: Cell) -> Sequence[Cell]:
    if not isinstance(cell, str) or len(cell) <= CELL_UNITS // 2:
        return [cell]
    size = CELL_UNITS if max(cell) <= "\uffff" else CELL_UNITS // 2
    return [cell[start : start + size] for start in range(0, len(cell), size)]


def _add_sheet(book: Workbook, name: str, header: Sequence[str]) -> Any:
    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, SHEET_ROWS - 1, len(header) - 1)
    # Typing "- none" or "10/10" into a cell that is formatted as text leaves it text.
    as_text = book.add_format({"num_format": "@"})
    for index, column in enumerate(header):
        width = _TEXT_WIDTHS.get(column, min(max(len(column) + 4, 12), 30))
        sheet.set_column(index, index, width, as_text if column in _TEXT_WIDTHS else None)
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
