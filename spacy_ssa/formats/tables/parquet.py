"""Parquet files, read a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.tables.table import Row, Table, cell_text, distinct_names


def read(path: Path) -> Table:
    with _open(path) as file:
        columns = distinct_names(file.schema_arrow.names)
    return Table(name=str(path), columns=columns, rows=lambda: _rows(path))


def _rows(path: Path) -> Iterator[Row]:
    number = 0
    with _open(path) as file:
        for batch in file.iter_batches(batch_size=1024, use_threads=False):
            for values in zip(*map(_values, batch.columns), strict=True):
                number += 1
                yield Row(f"row {number}", tuple(map(cell_text, values)))


def _values(column: pa.Array) -> list[Any]:
    try:
        return list(column.to_pylist())
    except (OverflowError, ValueError):  # A time that Python cannot hold.
        values = (column.slice(row, 1) for row in range(len(column)))
        return [None if own.null_count else str(own).strip("[ \n]") for own in values]


@contextmanager
def _open(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        # Without a buffer, a whole row group is read at once.
        with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            yield file
    except (pa.ArrowException, OSError) as error:
        raise SsaError(f"{path} cannot be read as Parquet ({error}). Export it again.") from None
