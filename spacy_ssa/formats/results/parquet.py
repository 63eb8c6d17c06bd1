"""Opinions as a typed Arrow column, and results as Parquet."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from spacy_ssa.core.atomic import atomic_write
from spacy_ssa.core.opinion import ROLES

_PHRASE = pa.struct([("text", pa.string()), ("offsets", pa.list_(pa.list_(pa.int32())))])
_LABELS = [("polarity", pa.string()), ("intensity", pa.string()), ("score", pa.float64())]
OPINIONS_TYPE = pa.list_(pa.struct([*((role, _PHRASE) for role in ROLES), *_LABELS]))
"""A list of what `Opinion.to_dict` gives."""

_TYPES = {"opinions": OPINIONS_TYPE, "threshold": pa.float64(), "format_version": pa.int32()}
_TYPES |= {"sampled_from": pa.int64()}
_GROUP_ROWS = 2048


def write(path: Path, columns: Sequence[str], records: Iterator[Mapping[str, Any]]) -> None:
    schema = pa.schema([(column, _TYPES.get(column, pa.string())) for column in columns])
    with atomic_write(path) as draft, pq.ParquetWriter(draft, schema) as writer:
        while group := list(islice(records, _GROUP_ROWS)):
            writer.write_table(pa.Table.from_pylist(group, schema))
