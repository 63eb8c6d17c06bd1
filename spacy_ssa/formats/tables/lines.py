"""Files with a record on each line: JSON Lines and plain text."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.tables.header import keep_inner_blanks
from spacy_ssa.formats.tables.table import Row, Table, cell_text
from spacy_ssa.formats.text import read_json_records, read_lines


def read_plain(path: Path) -> Table:
    def rows() -> Iterator[Row]:
        lines = ((number, Row(f"line {number}", (line,))) for number, line in read_lines(path))
        return keep_inner_blanks(lines, "line")

    return Table(name=str(path), columns=("text",), rows=rows)


def read_json(path: Path) -> Table:
    """The columns are the keys of all records, in the order in which they first appear."""
    keys = tuple({key: None for _, record in _records(path) for key in record})

    def rows() -> Iterator[Row]:
        for place, record in _records(path):
            yield Row(place, tuple(cell_text(record.get(key)) for key in keys))

    return Table(name=str(path), columns=tuple(map(cell_text, keys)), rows=rows)


def _records(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    for place, record in _unwrapped(path):
        if record is None or isinstance(record, str):
            record = {"text": record}
        if not isinstance(record, dict):
            raise SsaError(
                f'{path}, {place}: {record!r:.40} is not a record. Write it as {{"text": "..."}}.'
            )
        yield place, record


def _unwrapped(path: Path) -> Iterator[tuple[str, Any]]:
    """The records, also where a web service has wrapped them: {"reviews": [...]}."""
    match list(islice(read_json_records(path), 2)):
        case [(_, dict(lone))] if "opinions" not in lone and "text" not in lone:
            lists = [v for v in lone.values() if v and isinstance(v, list) and type(v[0]) is dict]
            if len(lists) == 1:
                return ((f"record {n}", record) for n, record in enumerate(lists[0], start=1))
    return read_json_records(path)
