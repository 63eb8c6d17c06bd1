"""Adding a column of opinions to an Arrow table, or to a data frame by way of Arrow."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from spacy_ssa.batch.limits import MAX_LENGTH, length_problem
from spacy_ssa.batch.models import using
from spacy_ssa.batch.source import CHUNK_ROWS
from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.results.parquet import OPINIONS_TYPE
from spacy_ssa.formats.tables.table import no_column

if TYPE_CHECKING:
    from spacy.language import Language

    from spacy_ssa.pipeline.predictor import Predictor


def arrow_opinions(
    data: Any,
    text: str = "text",
    *,
    model: "str | Path | Language | None" = None,
    threshold: float | None = None,
    output: str = "opinions",
    max_length: int = MAX_LENGTH,
) -> Any:
    """Return `data` with one more column: each row's opinions, as `to_dict()` gives them.

    data: An Arrow Table or RecordBatch, or a pandas or Polars DataFrame. The result is of the
        same kind. Anything else that exports an Arrow stream gives a Table.
    text: The column that holds the texts.
    model: A loaded pipeline, or the name of one, which a process loads once. None is the default.
    threshold: The lowest score to keep, or None for the model's own.
    output: The new column. It is null for a null text, and with a warning for one that has more
        than `max_length` characters.
    """
    with using(model, threshold) as load:
        return _with_column(
            data,
            text,
            output,
            partial(opinions_column, name=text, load=load, max_length=max_length),
        )


def _with_column(data: Any, text: str, output: str, opinions_of: Callable[[Any], pa.Array]) -> Any:
    # By name, as neither library is a dependency. Their own columns need not convert to Arrow.
    match _frame_library(data):
        case "pandas":
            check_columns(list(data.columns), text, output)
            opinions = opinions_of(_pandas_texts(data[text], text))
            # Lists of dicts are what `explode` and `json_normalize` take.
            column = type(data[text])(opinions.to_pylist(), index=data.index, dtype=object)
            return data.assign(**{output: column})
        case "polars":
            check_columns(data.columns, text, output)
            opinions = opinions_of(data[text].to_arrow())
            return data.with_columns(type(data[text])(output, opinions))
    if not hasattr(data, "__arrow_c_stream__"):
        raise SsaError(
            f"A {type(data).__name__} is not a table. Give an Arrow table, or a pandas or Polars "
            "DataFrame. Collect a lazy frame first."
        )
    table = data if isinstance(data, pa.Table | pa.RecordBatch) else pa.table(data)
    check_columns(table.schema.names, text, output)
    return table.append_column(output, opinions_of(table[text]))


def check_columns(columns: Sequence[str], text: str, output: str) -> None:
    if text not in columns:
        raise no_column("The data", text, columns, "Choose one with text=.")
    if columns.count(text) > 1:
        raise SsaError(f'The data has several columns "{text}". Rename all but one.')
    if output in columns:
        raise SsaError(f'The data has a column "{output}" already. Name the new one with output=.')


def not_text(name: str, kind: object) -> SsaError:
    return SsaError(f'The column "{name}" holds {kind}, not text. Cast it, or give another text=.')


def opinions_column(
    texts: pa.Array | pa.ChunkedArray, name: str, load: Callable[[], "Predictor"], max_length: int
) -> pa.Array:
    kind = texts.type.value_type if pa.types.is_dictionary(texts.type) else texts.type
    is_text = kind in (pa.string(), pa.large_string()) or str(kind) == "string_view"
    if not is_text and texts.null_count < len(texts):
        raise not_text(name, kind)
    parts = [pa.array(part, OPINIONS_TYPE) for part in _extract(texts, load, max_length)]
    return pa.concat_arrays(parts) if parts else pa.array([], OPINIONS_TYPE)


def _extract(
    column: pa.Array | pa.ChunkedArray, load: Callable[[], "Predictor"], max_length: int
) -> Iterator[list[list[dict[str, Any]] | None]]:
    for start in range(0, len(column), CHUNK_ROWS):
        predictor = load()
        texts: list[str | None] = column.slice(start, CHUNK_ROWS).to_pylist()
        limit = min(max_length, predictor.max_length)
        for index, text in enumerate(texts):
            if text and (problem := length_problem(text, limit, "max_length")):
                message = f"Row {start + index} ({text[:30]!r}...) is not analysed: {problem}."
                warnings.warn(message, stacklevel=2)
                texts[index] = None
        found = predictor.extract([text or "" for text in texts])
        yield [
            None if text is None else [opinion.to_dict(text) for opinion in opinions]
            for text, opinions in zip(texts, found, strict=True)
        ]


def _frame_library(data: Any) -> str | None:
    frames = (kind for kind in type(data).__mro__ if kind.__name__ == "DataFrame")
    libraries = [kind.__module__.partition(".")[0] for kind in frames]
    if "pyspark" in libraries:
        raise SsaError("This is a Spark DataFrame. Give it to `spark_opinions`.")
    return libraries[-1] if libraries else None


def _pandas_texts(series: Any, name: str) -> pa.Array:
    try:
        return pa.array(series, from_pandas=True)
    except (pa.ArrowException, UnicodeError):
        raise not_text(name, "values of mixed kinds") from None
