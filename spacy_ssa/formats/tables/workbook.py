"""Reading Excel and OpenDocument workbooks."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import count, islice, takewhile
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.archives import require_modest
from spacy_ssa.formats.tables.header import Line, extent, grid_table, has_name
from spacy_ssa.formats.tables.table import Row, Table, cell_text, listing, name_key, part_name


def read(path: Path, hints: Collection[str], sheet: str | None, header: int | None) -> Table:
    """Read the named sheet, or else the longest of those that have a hinted column."""
    sheets, notes = _load(path, sheet)
    parts = {name: _parts(name, sheets) for name in sheets}
    continuations = {name for names in parts.values() for name in names[1:]}
    choices = [name for name in sheets if name not in continuations]

    def fitness(name: str) -> tuple[bool, int]:
        is_named = any(has_name(cells, hints) for _, cells in islice(_lines(sheets[name]), 30))
        return is_named, sum(map(any, sheets[name].iter_rows()))

    if sheet is None:
        chosen = max(choices, key=fitness) if len(choices) > 1 else choices[0]
    elif matches := [name for name in choices if name_key(name) == name_key(sheet)]:
        chosen = sheet if sheet in matches else matches[0]
    else:
        raise SsaError(
            f'{path}: there is no sheet "{sheet}" with data. Its sheets are {listing(choices)}. '
            "Choose one with --sheet."
        )
    lines = (partial(_lines, sheets[name]) for name in parts[chosen])
    first, *rest = (grid_table(str(path), own, hints, header) for own in lines)
    for table, name in zip(rest, parts[chosen][1:], strict=True):
        if table.columns != first.columns:
            raise SsaError(f'{path}: "{name}" has other columns than "{chosen}". Make them alike.')

    def rows() -> Iterator[Row]:
        yield from first.rows()
        for table, name in zip(rest, parts[chosen][1:], strict=True):
            yield from (replace(row, place=f'{row.place} of "{name}"') for row in table.rows())

    if sheet is None and (others := [name for name in choices if name != chosen]):
        notes.append(f'{path}: the sheet "{chosen}" is read, and not {listing(others)}.')
    return _join_continued_cells(replace(first, rows=rows, notes=(*first.notes, *notes)))


def _load(path: Path, wanted: str | None) -> tuple[dict[str, CalamineSheet], list[str]]:
    """The visible sheets that hold data, and a note on each that cannot be read."""
    require_modest(path)
    sheets, notes = {}, []
    try:
        # From a file object, the format is told by content and not by suffix.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            for own in (s for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible):
                try:
                    sheets[own.name] = book.get_sheet_by_name(own.name)
                except CalamineError as error:
                    notes.append(
                        f'{path}: the sheet "{own.name}" cannot be read ({error}). If Ctrl+End '
                        "leads to a stray cell far from its table, delete that."
                    )
                    if name_key(own.name) == name_key(wanted or ""):
                        raise SsaError(notes[-1]) from None
    except CalamineError as error:
        raise SsaError(
            f"{path} cannot be read as a workbook ({error}). If it is an archive, unpack it. "
            "Otherwise save it again as .xlsx, without a password."
        ) from None
    if filled := {name: sheet for name, sheet in sheets.items() if sheet.height}:
        return filled, notes
    raise SsaError(notes[0] if notes else f"{path} is empty. Save or export it again.")


def _lines(sheet: CalamineSheet) -> Iterator[Line]:
    for number, values in enumerate(sheet.iter_rows(), start=1):
        if values.count("") < len(values) and extent(cells := list(map(cell_text, values))):
            yield number, cells


def _parts(name: str, names: Collection[str]) -> list[str]:
    """A sheet or column, and those that continue it."""
    return list(takewhile(names.__contains__, (part_name(name, part) for part in count(1))))


def _join_continued_cells(table: Table) -> Table:
    parts = {column: _parts(column, table.columns) for column in table.columns}
    continuations = {name for names in parts.values() for name in names[1:]}
    columns = tuple(column for column in table.columns if column not in continuations)
    groups = [[table.columns.index(name) for name in parts[column]] for column in columns]

    def rows() -> Iterator[Row]:
        for row in table.rows():
            yield replace(row, cells=tuple("".join(row.cells[i] for i in g) for g in groups))

    return replace(table, columns=columns, rows=rows) if continuations else table
