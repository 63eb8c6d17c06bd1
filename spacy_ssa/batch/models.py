"""A model as a value that can be sent to another process, which loads it once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from spacy_ssa.core.errors import SsaError

if TYPE_CHECKING:
    from spacy.language import Language

    from spacy_ssa.pipeline.predictor import Predictor

_LOADING = Lock()


@dataclass(frozen=True, slots=True)
class ModelChoice:
    """`saved_at` tells a folder from the same folder after more training."""

    model: str | None
    threshold: float | None
    saved_at: int | None = None

    @classmethod
    def of(cls, model: str | Path | None, threshold: float | None) -> "ModelChoice":
        if threshold is not None and not 0 <= threshold <= 1:
            raise SsaError(f"The threshold {threshold} is not a score. Give one from 0 to 1.")
        if model is not None and (meta := Path(model, "meta.json")).exists():
            return cls(str(model), threshold, meta.stat().st_mtime_ns)
        return cls(None if model is None else str(model), threshold)

    def load(self) -> "Predictor":
        with _LOADING:
            return _load(self)


@contextmanager
def using(
    model: "str | Path | Language | None", threshold: float | None
) -> Iterator[Callable[[], "Predictor"]]:
    """Gives what loads the model. A pipeline that is loaded already gets its threshold back."""
    if model is None or isinstance(model, str | Path):
        yield ModelChoice.of(model, threshold).load
        return
    from spacy_ssa.pipeline.predictor import Predictor

    if not hasattr(model, "pipeline"):
        raise SsaError(f"A {type(model).__name__} is not a model. Give a pipeline, or its name.")
    predictor = Predictor(model, "given")
    before = predictor.threshold
    predictor.pipe.threshold = before if threshold is None else threshold
    try:
        yield lambda: predictor
    finally:
        predictor.pipe.threshold = before


@lru_cache(maxsize=2)
def _load(choice: ModelChoice) -> "Predictor":
    # Not at the top: a process that only hands out work must not pay for torch.
    from spacy_ssa.pipeline.predictor import Predictor

    return Predictor.load(choice.model, choice.threshold)
