"""CSV and TSV files."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from spacy_ssa.core.atomic import atomic_write
from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.tables.header import Line, grid_table, head, named_header
from spacy_ssa.formats.tables.table import Cell, Table, cell_text
from spacy_ssa.formats.text import detect_encoding

_DELIMITERS = ",;\t|"
_ONE_COLUMN = "\uffff"  # A noncharacter, so that no text is split at it.
# What a spreadsheet would run as a formula, also behind apostrophes so that guarding can be undone.
_FORMULA = re.compile(r"'*(?!-\d+([.,]\d+)?\Z)[-=+@\t\r]")


@dataclass(frozen=True, slots=True, kw_only=True)
class _Dialect:
    encoding: str
    delimiter: str
    quoted: bool = True
    escape: str | None = None
    padded: bool = False
    strict: bool = False


def read(path: Path, hints: Collection[str]) -> Table:
    # The module's limit of 128 KiB would stop the run at a text that is only to be reported.
    csv.field_size_limit(2**31 - 1)
    dialect = _settle_quoting(path, _choose_delimiter(path, hints))
    return grid_table(str(path), lambda: _lines(path, dialect), hints)


def has_header(path: Path, hints: Collection[str]) -> bool:
    """Whether a text file starts with several column names, a hinted one among them."""
    csv.field_size_limit(2**31 - 1)
    headers = (named_header(lines[:1], hints) for lines in _heads(path).values())
    return any(len(header[1]) > 1 for header in headers if header)


def write(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    # Without a byte order mark, Excel reads UTF-8 as a code page.
    with atomic_write(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        writer.writerow(map(_guard, columns))
        writer.writerows([_guard(cell_text(cell)) for cell in row] for row in rows)


def unguard(cell: str) -> str:
    """Remove the apostrophe with which `write` keeps a text from running as a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _guard(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _lines(path: Path, dialect: _Dialect) -> Iterator[Line]:
    with path.open(encoding=dialect.encoding, errors="replace", newline="") as file:
        # Excel's "sep=;" line is not a row.
        if not re.fullmatch(r'"?sep=."?\s*', file.readline(16), re.IGNORECASE):
            file.seek(0)
        reader = csv.reader(
            file,
            delimiter=dialect.delimiter,
            quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
            escapechar=dialect.escape,
            skipinitialspace=dialect.padded,
            strict=dialect.strict,
        )
        number = 0
        try:
            for number, cells in enumerate(reader, start=1):
                yield number, cells
        except csv.Error:
            raise SsaError(
                f"{path}, row {number + 1}: a double quote opens a cell and is not closed at its "
                'end. Close it, and write each quote inside the cell twice: "a ""good"" bed".'
            ) from None


def _heads(path: Path) -> dict[_Dialect, list[Line]]:
    encoding = detect_encoding(path)
    dialects = (_Dialect(encoding=encoding, delimiter=delimiter) for delimiter in _DELIMITERS)
    return {dialect: head(_lines(path, dialect)) for dialect in dialects}


def _choose_delimiter(path: Path, hints: Collection[str]) -> _Dialect:
    """Not csv.Sniffer, which prose and titles lead to split at spaces and letters."""
    heads = _heads(path)
    headers = {d: line[1] for d, lines in heads.items() if (line := named_header(lines, hints))}
    if headers:
        best = max(headers, key=lambda dialect: len(headers[dialect]))
        names = headers[best]
        if len(names) > 1:
            return replace(best, padded=all(name.startswith(" ") for name in names[1:]))
    else:
        best = max(heads, key=lambda dialect: _regularity(heads[dialect]))
        if _regularity(heads[best])[0] > 0.7:
            return best
    return replace(best, delimiter=_ONE_COLUMN)


def _regularity(lines: Sequence[Line]) -> tuple[float, int]:
    """The share of lines that have the usual number of cells, and that number if it is over 1."""
    widths = Counter(len(cells) for _, cells in lines if len(cells) > 1)
    return max(((count / len(lines), width) for width, count in widths.items()), default=(0, 0))


def _settle_quoting(path: Path, dialect: _Dialect) -> _Dialect:
    """Read the whole file strictly, since one stray quote silently swallows the rows after it."""
    standard = replace(dialect, strict=True)
    others = [replace(standard, escape="\\")]
    if dialect.delimiter in ("\t", _ONE_COLUMN):  # Such files are often written with no quoting.
        others.append(replace(standard, quoted=False))
    errors = []
    for candidate in (standard, *others):
        try:
            deque(_lines(path, candidate), maxlen=0)
        except SsaError as error:
            errors.append(error)
        else:
            return candidate
    raise errors[0]
