"""The pipeline component of both parser families."""

import os
import threading
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.doc.extensions import register
from spacy_ssa.doc.segments import segments
from spacy_ssa.doc.span_group import write_opinions
from spacy_ssa.model import serialization
from spacy_ssa.model.bundle_names import card_of
from spacy_ssa.model.bundles import load_bundle, read_bundle, require_language
from spacy_ssa.model.layers import Batch, encoder_shim
from spacy_ssa.model.network import Network
from spacy_ssa.model.rates import Rates
from spacy_ssa.nn.parser import Labels
from spacy_ssa.pipeline.gold import gold_batch

# One call at a time: torch uses all cores for it, and stock tokenizers cannot be shared.
_LOCK = threading.RLock()
_FIRST_PROCESS = os.getpid()


class StructuredSentiment(TrainablePipe):
    """Finds opinions, and sets `Doc._.opinions`. docs/api.md describes its settings."""

    def __init__(
        self,
        nlp: Language,
        model: Model,
        name: str,
        *,
        pretrained: str | None,
        threshold: float | None,
        spans_key: str,
        scorer: Callable | None,
    ) -> None:
        self.vocab: Vocab = nlp.vocab
        self.model, self.name, self.scorer = model, name, scorer
        self.pretrained, self.spans_key = pretrained, spans_key
        self.network = Network(model)
        self.cfg = {"spans_key": spans_key}
        self.rates = Rates(model.attrs.get("encoder_rate"))
        self._upstream = _upstream(nlp, model)
        self.known_gold: dict[int, Batch] = {}
        """By an example's id. Only for a trainer that keeps its examples unchanged."""
        self.is_trained = False
        self._configured = self._threshold = None if threshold is None else _valid(threshold)
        self._lang = nlp.lang or "xx"
        self._unchecked: Language | None = nlp
        register(spans_key)

    @property
    def labels(self) -> tuple[str, ...]:
        if self.pretrained and not self.network.width:
            # spaCy asks this while it loads a saved pipeline, which must not need the bundle.
            with suppress(SsaError):
                return tuple(read_bundle(self.pretrained).labels["polarities"])
        return self.network.labels.polarities

    @property
    def label_data(self) -> None:
        """Labels are always read from the examples, so `spacy init labels` has none to write."""

    @property
    def is_resizable(self) -> bool:
        return True

    @property
    def threshold(self) -> float:
        """The lowest score that an opinion may have. It is saved with the pipeline."""
        if self._threshold is None:
            return read_bundle(self.pretrained).threshold if self.pretrained else 0.5
        return self._threshold

    @threshold.setter
    def threshold(self, value: float) -> None:
        self._threshold = _valid(value)

    def load(self) -> None:
        """Load the pretrained weights now, rather than on first use."""
        with _LOCK:
            if self.pretrained and not self.network.width:
                load_bundle(self.pretrained, self.network, self._lang)
                self.is_trained, self._threshold = True, self.threshold
                self.rates.is_fine_tuning = True

    def predict(self, docs: Iterable[Doc]) -> list[list[Opinion]]:
        """Each doc's opinions. Scores are rounded before they meet the threshold."""
        docs = list(docs)
        if os.getpid() != _FIRST_PROCESS:
            # A forked child hangs in the thread pool that it inherits.
            torch.set_num_threads(1)
        parts = [segments(doc) for doc in docs]
        sentences = [
            part.sentence(doc) for doc, own in zip(docs, parts, strict=True) for part in own
        ]
        with _LOCK:
            self.load()
            self._check_use(docs)
            has_work = sentences and self.labels
            found = iter(self.model.predict(Batch(docs, parts, sentences)) if has_work else ())
        threshold = self.threshold
        return [
            [
                replace(part.locate(opinion), score=score)
                for part in own
                for opinion in next(found, ())
                if (score := round(opinion.score, 2)) >= threshold
            ]
            for own in parts
        ]

    def set_annotations(self, docs: Iterable[Doc], opinions: Sequence[Sequence[Opinion]]) -> None:
        for doc, own in zip(docs, opinions, strict=True):
            write_opinions(doc, own, self.spans_key)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        encoder_from: str | None = None,
    ) -> None:
        """Build the network. One that has weights keeps them, and gains the examples' new labels.

        encoder_from: The saved pipe, with the same encoder settings, whose encoder to start from.
        """
        if nlp is not None:
            self._upstream = _upstream(nlp, self.model)
        examples = [example for example in get_examples() if not _is_placeholder(example)]
        batch = self.gold(examples)
        labels = self.network.family.find_labels(batch.sentences)
        self.load()
        if self.network.width:
            self.network.add_labels(labels)
            return
        docs = [doc for doc, parts in zip(batch.docs, batch.parts, strict=True) if parts]
        if encoder_from and (shim := encoder_shim(self.network.tok2vec)):
            shim.restore(*serialization.read_encoder(Path(encoder_from)))
        self.network.build(docs or [Doc(self.vocab, words=["a"])], labels)

    def add_label(self, label: str) -> int:
        """Add a polarity. Training adds those of its examples by itself."""
        self._require_network()
        is_new = label not in self.labels
        self.network.add_labels(Labels(polarities=(label,)))
        return int(is_new)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        batch = self.gold(examples)
        self._require_network()
        self.network.add_labels(self.network.family.find_labels(batch.sentences))
        losses[self.name] += self.learn(batch, drop)
        if sgd:
            self.finish_update(sgd)
        return losses

    def learn(self, batch: Batch, drop: float) -> float:
        """Gather the gradients of gold whose labels the network has, and return its loss."""
        if not batch.sentences:
            return 0.0
        set_dropout_rate(self.model, drop)
        loss, backprop = self.model.begin_update(batch)
        backprop(None)
        self.is_trained = True
        self.rates.n_updates += 1
        self.rates.govern([self.model, *self._upstream])
        return float(loss)

    def finish_update(self, sgd: Optimizer) -> None:
        with self.rates.applied(sgd):
            self.model.finish_update(sgd)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        serialization.write_folder(Path(path), self._settings(), self.network)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "StructuredSentiment":
        return self._adopt(serialization.read_folder(Path(path), self.network))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return serialization.write_bytes(self._settings(), self.network)

    def from_bytes(
        self, bytes_data: bytes, *, exclude: Iterable[str] = ()
    ) -> "StructuredSentiment":
        return self._adopt(serialization.read_bytes(bytes_data, self.network))

    def _settings(self) -> dict[str, Any]:
        self.load()
        return {
            "trained": self.is_trained,
            "threshold": self.threshold,
            "configured_threshold": self._configured,
        }

    def _adopt(self, settings: dict[str, Any]) -> "StructuredSentiment":
        self.is_trained = self.rates.is_fine_tuning = settings["trained"]
        # A setting that differs from the one at the time of saving is the user's override.
        if self._configured in (None, settings["configured_threshold"]):
            self._threshold = settings["threshold"]
        return self

    def gold(self, examples: Iterable[Example]) -> Batch:
        known, key = self.known_gold, self.spans_key
        return Batch.join(known.get(id(eg)) or gold_batch(eg, key) for eg in examples)

    def _require_network(self) -> None:
        self.load()
        if not self.network.width:
            raise SsaError(f'The pipe "{self.name}" has no network yet. Call nlp.initialize first.')

    def _check_use(self, docs: Sequence[Doc]) -> None:
        if self.pretrained and docs and self._lang not in ("xx", lang := docs[0].lang_ or "xx"):
            # The pipe was sourced into a pipeline of another language.
            card = card_of(self.pretrained)
            require_language(self.pretrained, card.languages if card else [self._lang], lang)
        if not self.is_trained:
            raise SsaError(
                f'The pipe "{self.name}" is untrained, so its opinions would be random. Train it '
                'with `spacy-ssa train`, or leave "pretrained" at its default.'
            )
        nlp, self._unchecked = self._unchecked, None
        if nlp is not None and self.name in nlp.pipe_names:
            for name in nlp.pipe_names[nlp.pipe_names.index(self.name) :]:
                if nlp.get_pipe_meta(name).retokenizes:
                    warnings.warn(
                        f'The pipe "{name}" changes tokens after "{self.name}" has run. Move it '
                        "before, or read doc._.opinions before you save or copy a doc.",
                        stacklevel=2,
                    )


def _is_placeholder(example: Example) -> bool:
    """Without examples, spaCy passes one of its own that has no annotation."""
    return len(example) == 3 and example.reference.text == "x y z "


def _upstream(nlp: Language, model: Model) -> list[Model]:
    """The models of the pipes that this one listens to."""
    names = {getattr(layer, "upstream_name", None) for layer in model.walk()}
    pipes: list[Any] = [pipe for name, pipe in nlp.pipeline if names & {name, "*"}]
    return [pipe.model for pipe in pipes if hasattr(pipe, "listeners")]


def _valid(threshold: float) -> float:
    if not 0 <= threshold <= 1:
        raise SsaError(f"The threshold {threshold} is not a score. Give a number from 0 to 1.")
    return float(threshold)
