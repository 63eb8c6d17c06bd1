"""Reading CSV and TSV files."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from clevercsv import Detector

from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.options import ONE_COLUMN, Layout
from spacy_ssa.formats.tables.header import Line, extent, grid_table, has_name
from spacy_ssa.formats.tables.table import Table
from spacy_ssa.formats.text import text_lines

_DELIMITERS = ",;\t|"
_SEP_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


def read(path: Path, hints: Collection[str], layout: Layout) -> Table:
    """The whole file is read strictly first, since one stray quote swallows the rows after it."""
    # The module's limit of 128 KiB would stop the run at a text that is only to be reported.
    csv.field_size_limit(2**31 - 1)
    sample = list(islice(text_lines(path, layout.encoding), 60))
    named = next((line for line in sample[:30] if named_delimiters(line, hints)), "")
    mark = layout.delimiter or _delimiter(sample, named_delimiters(named, hints), hints)
    dialect = {
        "delimiter": mark,
        "skipinitialspace": 0 < named.count(mark) == named.count(f"{mark} "),
    }
    # Files with tabs or with one column are often written with no quoting.
    quotings: list[dict[str, Any]] = [{}, {"escapechar": "\\"}, {"quoting": csv.QUOTE_NONE}]
    errors = []
    for quoting in quotings if mark in ("\t", ONE_COLUMN) else quotings[:2]:
        lines = partial(_lines, path, layout.encoding, {**dialect, **quoting})
        try:
            notes = [
                f"{path}, row {number}: a quoted cell holds lines that look like rows, which are "
                "read as one text. If they are rows, remove the quote at the start of that cell."
                for number, cells in lines()
                if any(_holds_rows(cell, mark) for cell in cells if "\n" in cell)
            ]
        except SsaError as error:
            errors.append(error)
            continue
        table = grid_table(str(path), lines, hints, layout.header)
        return replace(table, notes=(*table.notes, *notes[:10]))
    raise errors[0]


def named_delimiters(line: str, hints: Collection[str]) -> list[str]:
    """Those that part the line into several cells, a hinted column name among them."""
    return [d for d in _DELIMITERS if d in line and has_name(line.replace('"', "").split(d), hints)]


def _lines(path: Path, encoding: str | None, dialect: dict[str, Any]) -> Iterator[Line]:
    # Excel's "sep=;" line is not a row.
    lines = (s for n, s in enumerate(text_lines(path, encoding)) if n or not _SEP_LINE.fullmatch(s))
    number = 0
    try:
        for number, cells in enumerate(csv.reader(lines, strict=True, **dialect), start=1):
            if extent(cells):
                yield number, cells
    except csv.Error:
        raise SsaError(
            f"{path}, row {number + 1}: a double quote opens a cell and is not closed at its "
            'end. Close it, and write each quote inside the cell twice: "a ""good"" bed".'
        ) from None


def _delimiter(sample: Sequence[str], named: Sequence[str], hints: Collection[str]) -> str:
    """CleverCSV's choice, unless that is only the punctuation of a single column of prose."""
    if stated := _SEP_LINE.fullmatch(sample[0]):
        return stated[1]
    if not named and has_name([sample[0].replace('"', "")], hints):
        return ONE_COLUMN
    found = Detector().detect(
        "".join(sample)[:20_000].replace("\0", ""), list(named or _DELIMITERS)
    )
    mark = (found and found.delimiter) or next(iter(named), ONE_COLUMN)
    widths = [len(cells) for cells in csv.reader(sample, delimiter=mark) if cells]
    is_regular = max(map(widths.count, widths), default=0) > 0.7 * len(widths)
    return mark if named or is_regular else ONE_COLUMN


def _holds_rows(cell: str, mark: str) -> bool:
    """In prose, a space follows a comma."""
    return all(re.search(rf"{re.escape(mark)}\S", line) for line in cell.split("\n")[1:])
