"""Learning rate schedules, as `before_update` callbacks.

Thinc's own schedules need the number of steps in the config, and that changes with the corpus.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from spacy.language import Language
from spacy.util import registry

from spacy_ssa.pipeline.pipe import StructuredSentiment


@dataclass
class WarmupDecay:
    """The rate rises over the first `warmup` share of the steps, and then falls to zero."""

    warmup: float = 0.08
    shape: Literal["linear", "cosine"] = "linear"

    def __post_init__(self) -> None:
        self._n_steps = 0

    def __call__(self, nlp: Language, state: Mapping[str, Any]) -> None:
        self._n_steps = state.get("n_steps") or self._n_steps or _count_steps(nlp)
        done = min((state["step"] + 0.5) / self._n_steps, 1)
        if done < self.warmup:
            _scale_rate(nlp, done / self.warmup)
            return
        left = (1 - done) / ((1 - self.warmup) or 1)
        _scale_rate(nlp, left if self.shape == "linear" else (1 - math.cos(math.pi * left)) / 2)


@dataclass(frozen=True)
class EpochDecay:
    """The rate is multiplied by `decay` after each `every` epochs."""

    decay: float
    every: int

    def __call__(self, nlp: Language, state: Mapping[str, Any]) -> None:
        _scale_rate(nlp, self.decay ** (state["epoch"] // self.every))


def from_config(nlp: Language, place: str) -> Any:
    """The object that a section of the pipeline's config, such as "corpora.dev", describes."""
    section = nlp.config.interpolate()
    for name in place.split("."):
        section = section[name]
    return registry.resolve({"it": section})["it"]


def _count_steps(nlp: Language) -> int:
    """`spacy train` does not tell its callbacks how long it will run."""
    training = nlp.config.interpolate()["training"]
    limits = [training["max_steps"]] if training["max_steps"] > 0 else []
    if training["max_epochs"] > 0:
        examples = from_config(nlp, training["train_corpus"])(nlp)
        n_batches = sum(1 for _ in from_config(nlp, "training.batcher")(examples))
        limits.append(n_batches * training["max_epochs"])
    return min(limits, default=20_000)


def _scale_rate(nlp: Language, factor: float) -> None:
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, StructuredSentiment):
            pipe.rates.factor = factor
