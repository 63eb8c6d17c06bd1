"""Choosing the reader or writer of a table. Each is imported on use, as some weigh 50 MB."""

from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.detect import JSON_SUFFIXES
from spacy_ssa.formats.tables import delimited, lines
from spacy_ssa.formats.tables.table import TEXT_NAMES, Cell, Table
from spacy_ssa.formats.text import read_lines, require_file

FORMATS = ("csv", "tsv", "xlsx", "jsonl", "parquet", "text")
_MAGIC = {b"PK\x03\x04": "xlsx", b"\xd0\xcf\x11\xe0": "xlsx", b"PAR1": "parquet"}
_SUFFIXES = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".xls": "csv",  # When it is not a workbook: web sites give this name to their text exports.
    ".xlsx": "xlsx",
    ".parquet": "parquet",
    **dict.fromkeys(JSON_SUFFIXES, "jsonl"),
}


def table_format(path: Path, names: Collection[str] = ()) -> str:
    """One of `FORMATS`, by the file's first bytes, its suffix, or its first line."""
    require_file(path)
    with path.open("rb") as file:
        if found := _MAGIC.get(file.read(4)) or _SUFFIXES.get(path.suffix.lower()):
            return found
    _, first = next(read_lines(path), (0, ""))
    if first.replace(" ", "").startswith(('{"', '[{"')):
        return "jsonl"
    return "csv" if delimited.has_header(path, (*names, *TEXT_NAMES)) else "text"


def read_table(
    path: Path, *, names: Collection[str] = (), format: str | None = None, sheet: str | None = None
) -> Table:
    """Open a table. `names` are columns that the caller expects, which help to find the header."""
    require_file(path)
    format = format or table_format(path, names)
    hints = (*names, *TEXT_NAMES, "id")
    if format not in FORMATS:
        raise SsaError(f'"{format}" is not a format. Give --from one of {", ".join(FORMATS)}.')
    if format == "xlsx":
        from spacy_ssa.formats.tables import workbook

        return workbook.read(path, hints, sheet)
    if sheet is not None:
        raise SsaError(f"{path} is not a workbook, so it has no sheets. Leave --sheet out.")
    if format == "parquet":
        from spacy_ssa.formats.tables import parquet

        return parquet.read(path)
    if format == "jsonl":
        return lines.read_json(path)
    return lines.read_plain(path) if format == "text" else delimited.read(path, hints)


def write_table(
    path: Path, columns: Sequence[str], rows: Callable[[], Iterable[Sequence[Cell]]]
) -> None:
    """Write a workbook, TSV or CSV, as the suffix says."""
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods"):
        raise SsaError(f"{path}: {suffix} files cannot be written. Use .xlsx or .csv.")
    if suffix == ".xlsx":
        from spacy_ssa.formats.tables import workbook

        workbook.write(path, columns, rows)
    else:
        delimited.write(path, columns, rows())
