"""Files with a record on each line: JSON Lines and plain text."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.tables.header import keep_inner_blanks
from spacy_ssa.formats.tables.table import Row, Table, cell_text
from spacy_ssa.formats.text import read_json_records, read_lines


def read_plain(path: Path, encoding: str | None) -> Table:
    def rows() -> Iterator[Row]:
        lines = ((n, Row(f"line {n}", (line,))) for n, line in read_lines(path, encoding))
        return keep_inner_blanks(lines, "line")

    return Table(name=str(path), columns=("text",), rows=rows)


def read_json(path: Path, encoding: str | None) -> Table:
    """The columns are the keys of all records, in the order in which they first appear."""
    keys = tuple({key: None for _, record in _records(path, encoding) for key in record})

    def rows() -> Iterator[Row]:
        for place, record in _records(path, encoding):
            yield Row(place, tuple(cell_text(record.get(key)) for key in keys))

    return Table(name=str(path), columns=tuple(map(cell_text, keys)), rows=rows)


def _records(path: Path, encoding: str | None) -> Iterator[tuple[str, dict[str, Any]]]:
    records = read_json_records(path, encoding)
    match list(islice(read_json_records(path, encoding), 2)):
        case [(_, dict(lone))] if "opinions" not in lone:
            records = ((f"record {n}", own) for n, own in enumerate(_unwrapped(lone), start=1))
    for place, record in records:
        if record is None or isinstance(record, str):
            record = {"text": record}
        if not isinstance(record, dict):
            raise SsaError(
                f'{path}, {place}: {record!r:.40} is not a record. Write it as {{"text": "..."}}.'
            )
        yield place, record


def _unwrapped(lone: dict[str, Any]) -> list[Any]:
    """The records that a web service has wrapped, or that a data frame wrote in its own ways."""
    parts = list(lone.values())
    lists = [part for part in parts if part and isinstance(part, list)]
    tables = [part for part in lists if isinstance(part[0], dict)]
    match lone:
        case {"columns": list(names), "data": [list(), *_] as rows}:
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    if len(tables) == 1 and "text" not in lone:
        return tables[0]
    if parts and all(isinstance(part, dict) for part in parts):
        if all(map(str.isdecimal, lone)):
            return parts
        rows = {row: None for part in parts for row in part}
        return [{name: part.get(row) for name, part in lone.items()} for row in rows]
    if lists == parts and len(set(map(len, lists))) == 1:
        return [dict(zip(lone, row, strict=True)) for row in zip(*lists, strict=True)]
    return [lone]
