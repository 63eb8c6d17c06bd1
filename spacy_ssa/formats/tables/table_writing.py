"""Writing tables, so that no text runs as a formula."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from spacy_ssa.core.atomic import atomic_write
from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.tables.table import Cell, cell_text

# What a spreadsheet would run as a formula, also behind apostrophes so that guarding can be undone.
_FORMULA = re.compile(r"'*(?!-\d+([.,]\d+)?\Z)[-=+@\t\r]")


def write_table(
    path: Path, columns: Sequence[str], rows: Callable[[], Iterable[Sequence[Cell]]]
) -> None:
    """Write a workbook, TSV or CSV, as the suffix says."""
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods"):
        raise SsaError(f"{path}: {suffix} files cannot be written. Use .xlsx or .csv.")
    if suffix == ".xlsx":
        from spacy_ssa.formats.tables.workbook_writing import Sheet, write_workbook

        write_workbook(path, [Sheet("Opinions", columns, rows)])
    else:
        _write_delimited(path, columns, rows())


def _write_delimited(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    # Without a byte order mark, Excel reads UTF-8 as a code page.
    with atomic_write(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        writer.writerow(map(_guard, columns))
        writer.writerows([_guard(cell_text(cell)) for cell in row] for row in rows)


def unguard(cell: str) -> str:
    """Remove the apostrophe with which `write_table` keeps a text from running as a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _guard(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell
