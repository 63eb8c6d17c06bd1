"""Choosing the reader of a table. Each is imported on use, as some weigh 50 MB."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.detect import JSON_SUFFIXES
from spacy_ssa.formats.options import FOUND, Layout
from spacy_ssa.formats.tables import delimited, lines
from spacy_ssa.formats.tables.table import TEXT_NAMES, Table
from spacy_ssa.formats.text import encoding_notes, encoding_of, read_lines, require_file

FORMATS = ("csv", "tsv", "xlsx", "jsonl", "parquet", "text")
_MAGIC = {b"PK\x03\x04": "xlsx", b"\xd0\xcf\x11\xe0": "xlsx", b"PAR1": "parquet"}
_MARKUP = re.compile(r"\s*<(!doctype|html|head|meta|style|table|\?xml)\b", re.IGNORECASE)
# Web sites give the suffix .xls to their text exports.
_SUFFIXES = {".csv": "csv", ".tsv": "tsv", ".xls": "csv", ".xlsx": "xlsx", ".parquet": "parquet"}
_SUFFIXES |= dict.fromkeys(JSON_SUFFIXES, "jsonl")


def table_format(path: Path, names: Collection[str] = (), layout: Layout = FOUND) -> str:
    """One of `FORMATS`, by the file's first bytes, its suffix, or its first line."""
    require_file(path)
    with path.open("rb") as file:
        if found := _MAGIC.get(file.read(4)):
            return found
    first = next(read_lines(path, layout.encoding), (0, ""))[1]
    if _MARKUP.match(first):
        raise SsaError(f"{path} is a web page or XML. Open it in Excel, and save it as .xlsx.")
    is_json = first.replace(" ", "").startswith(('{"', '[{"'))
    is_table = layout.delimiter or delimited.named_delimiters(first, (*names, *TEXT_NAMES))
    found = "jsonl" if is_json else "csv" if is_table or layout.header else "text"
    return _SUFFIXES.get(path.suffix.lower(), found)


def read_table(
    path: Path,
    *,
    names: Collection[str] = (),
    format: str | None = None,
    sheet: str | None = None,
    layout: Layout = FOUND,
) -> Table:
    """Open a table. `names` are columns that the caller expects, which help to find the header."""
    require_file(path)
    format = format or table_format(path, names, layout)
    hints = (*names, *TEXT_NAMES, "id")
    if format not in FORMATS:
        raise SsaError(f'"{format}" is not a format. Give --from one of {", ".join(FORMATS)}.')
    if format == "xlsx":
        from spacy_ssa.formats.tables import workbook

        return workbook.read(path, hints, sheet, layout.header)
    if sheet is not None:
        raise SsaError(f"{path} is not a workbook, so it has no sheets. Leave --sheet out.")
    if format == "parquet":
        from spacy_ssa.formats.tables import parquet

        return parquet.read(path)
    encoding = layout.encoding or encoding_of(path)
    if format in ("csv", "tsv"):
        table = delimited.read(path, hints, replace(layout, encoding=encoding))
    else:
        table = (lines.read_json if format == "jsonl" else lines.read_plain)(path, encoding)
    return replace(table, notes=(*encoding_notes(path, layout.encoding), *table.notes))
