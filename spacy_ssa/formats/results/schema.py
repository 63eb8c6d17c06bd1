"""What every file of results records, and under which names."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from spacy_ssa.core.record import Result
from spacy_ssa.formats.tables.table import name_key

VERSION = 2
OPINION_COLUMNS = ("holder", "expression", "target", "polarity", "intensity", "score")
OFFSET_COLUMNS = ("holder_offsets", "expression_offsets", "target_offsets")
RUN_COLUMNS = ("model", "threshold", "lang", "format_version")
_OWN = (*OPINION_COLUMNS, *OFFSET_COLUMNS, *RUN_COLUMNS, "id", "text", "opinions", "problem", "row")
_SINCE_2 = ("text_polarity", "text_column", "sampled_from")


@dataclass(frozen=True, slots=True, kw_only=True)
class Results:
    """The results of one run. `rows` reads them anew on each call, so none stays in memory.

    lang: The main language. `is_mixed` if texts of others were analysed too.
    has_columns: Each input row gave several texts.
    sampled_from: The number of rows in the input, if these are a sample of them.
    """

    model: str
    threshold: float
    lang: str
    kept: tuple[str, ...]
    rows: Callable[[], Iterator[Result]]
    is_mixed: bool = False
    has_columns: bool = False
    sampled_from: int | None = None

    def run(self, result: Result) -> dict[str, str | float]:
        """Repeated in every row, where it survives sorting, filtering and other programs."""
        values = (self.model, self.threshold, result.lang or self.lang, VERSION)
        sample = {"sampled_from": self.sampled_from} if self.sampled_from else {}
        return {**dict(zip(RUN_COLUMNS, values, strict=True)), **sample}


def kept_name(column: str) -> str:
    """The name of an input column among the results: a review's "score" is "input_score"."""
    return column if kept_columns([column]) else f"input_{column}"


def kept_columns(columns: Iterable[str], version: int = VERSION) -> tuple[str, ...]:
    own = set(map(name_key, _OWN + _SINCE_2 * (version > 1)))
    return tuple(column for column in columns if name_key(column) not in own)
