"""What every file of results records, and under which names."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from spacy_ssa.core.record import Result
from spacy_ssa.formats.tables.table import name_key

VERSION = 1
OPINION_COLUMNS = ("holder", "expression", "target", "polarity", "intensity", "score")
OFFSET_COLUMNS = ("holder_offsets", "expression_offsets", "target_offsets")
RUN_COLUMNS = ("model", "threshold", "lang", "format_version")
_OWN = (*OPINION_COLUMNS, *OFFSET_COLUMNS, *RUN_COLUMNS, "id", "text", "opinions", "problem", "row")
_OWN_KEYS = frozenset(map(name_key, _OWN))


@dataclass(frozen=True, slots=True, kw_only=True)
class Results:
    """The results of one run. `rows` reads them anew on each call, so none stays in memory."""

    model: str
    threshold: float
    lang: str
    kept: tuple[str, ...]
    rows: Callable[[], Iterator[Result]]

    @property
    def run(self) -> dict[str, str | float]:
        """Repeated in every row, where it survives sorting, filtering and other programs."""
        return dict(zip(RUN_COLUMNS, (self.model, self.threshold, self.lang, VERSION), strict=True))


def kept_name(column: str) -> str:
    """The name of an input column among the results: a review's "score" is "input_score"."""
    return f"input_{column}" if name_key(column) in _OWN_KEYS else column


def kept_columns(columns: Iterable[str]) -> tuple[str, ...]:
    return tuple(column for column in columns if name_key(column) not in _OWN_KEYS)
