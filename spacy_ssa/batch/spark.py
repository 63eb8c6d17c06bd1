"""Adding a column of opinions to a Spark DataFrame."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from spacy_ssa.batch.arrow import check_columns, not_text, opinions_column
from spacy_ssa.batch.limits import MAX_LENGTH
from spacy_ssa.batch.models import ModelChoice
from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.results.parquet import OPINIONS_TYPE

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


def spark_opinions(
    frame: "DataFrame",
    text: str = "text",
    *,
    model: str | Path | None = None,
    threshold: float | None = None,
    output: str = "opinions",
    max_length: int = MAX_LENGTH,
) -> "DataFrame":
    """Return `frame` with one more column, as `arrow_opinions` does for a table.

    Only the model's name or path is sent to the workers, and each loads it once. So every node
    needs this package, and a model folder at the same path.
    """
    if not hasattr(type(frame), "mapInArrow"):
        raise SsaError(
            f"This {type(frame).__name__} is not a Spark DataFrame. Give it to `arrow_opinions`."
        )
    from pyspark.sql.pandas.types import from_arrow_type
    from pyspark.sql.types import StructField, StructType

    check_columns(frame.columns, text, output)
    kind = frame.schema[text].dataType
    if not kind.simpleString().startswith(("string", "varchar", "char", "void")):
        raise not_text(text, kind.simpleString())
    if not isinstance(model, str | Path | None):
        raise SsaError(
            "Spark's workers cannot share a loaded pipeline. Save it, and give its folder."
        )
    if model is not None and Path(model).is_dir():
        model = Path(model).absolute()  # Workers have working directories of their own.
    choice = ModelChoice.of(model, threshold)

    # `mapInArrow` looks columns up by name, and reads a dot or a repeat in one as something else.
    plain = frame.toDF(*(f"c{number}" for number in range(len(frame.columns))))
    place = frame.columns.index(text)

    def add_opinions(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            opinions = opinions_column(batch.column(place), text, choice.load, max_length)
            yield batch.append_column("opinions", opinions)

    field = StructField("opinions", from_arrow_type(OPINIONS_TYPE))
    schema = StructType([*plain.schema.fields, field])
    return plain.mapInArrow(add_opinions, schema).toDF(*frame.columns, output)
