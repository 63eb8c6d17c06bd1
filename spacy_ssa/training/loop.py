"""Training by epochs, which unlike `spacy train` scores its last step and survives a kill."""

import hashlib
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Optimizer

from spacy_ssa import __version__
from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Record
from spacy_ssa.metrics.scores import Scores, evaluate
from spacy_ssa.model.layers import Batch
from spacy_ssa.pipeline.loading import require_replaceable
from spacy_ssa.pipeline.predictor import Predictor
from spacy_ssa.pipeline.scorer import flat_scores
from spacy_ssa.training.averaging import load_mean, save_weights
from spacy_ssa.training.checkpoint import Checkpoint, Progress
from spacy_ssa.training.dev_threshold import choose_threshold
from spacy_ssa.training.examples import sentence_examples
from spacy_ssa.training.recipe import Recipe, initialize, start_pipeline
from spacy_ssa.training.schedules import from_config

CHECKPOINT_SECONDS = 60
CHECKPOINT_SHARE = 0.01
"""A large model is saved less often, so that saving takes no more than this share of the time."""


@dataclass(frozen=True, slots=True)
class Step:
    done: int
    total: int


@dataclass(frozen=True, slots=True)
class Epoch:
    """Scores on dev, at the threshold that suits this epoch. `loss` is the mean of its steps."""

    number: int
    loss: float
    scores: Scores
    threshold: float
    is_best: bool


@dataclass(frozen=True, slots=True)
class Average:
    """Scores on dev of the mean of the last epochs' weights."""

    scores: Scores
    threshold: float
    is_best: bool


@dataclass(frozen=True, slots=True)
class UnscoredEpoch:
    number: int
    loss: float


class Run:
    """One training run. `before` holds the starting model's dev predictions, if it was trained."""

    def __init__(
        self,
        recipe: Recipe,
        train: Sequence[Record],
        dev: Sequence[Record],
        output: Path,
        *,
        restart: bool = False,
        file: str = "",
    ) -> None:
        self._started = time.process_time()
        output = output.resolve()
        require_replaceable(output)
        for name, records in (("training", train), ("dev", dev)):
            if not any(record.opinions for record in records):
                raise SsaError(f"The {name} data holds no opinion. Label some, and export again.")
        self.nlp: Language = start_pipeline(recipe, sum(len(r.text.split()) for r in train))
        self.settings = self.nlp.config.interpolate()["training"]
        if self.settings["max_epochs"] < 0:
            raise SsaError("The number of epochs is negative. Give 0 or more.")
        fix_random_seed(self.settings["seed"] or 0)
        self.recipe, self.dev = recipe, dev
        self.predictor = Predictor(self.nlp, str(output))
        signature = repr((recipe.model, self.nlp.config.to_str(), *map(_content, (*train, *dev))))
        digest = hashlib.sha256(signature.encode(errors="replace")).hexdigest()
        self.checkpoint = Checkpoint(output, digest, restart=restart)
        pipe = self.predictor.pipe
        self.examples, gold, self.repairs = sentence_examples(train, self.nlp, pipe.spans_key, file)
        self._keep_gold(dict(zip(map(id, self.examples), gold, strict=True)))
        pipe.load()
        if not pipe.is_trained and all(r.is_partial for r in train if r.opinions):
            raise SsaError(
                "No label of the training data has an expression, so a new model could not learn "
                "what one is. Start from a trained model, or add texts with whole opinions."
            )
        self.before = self.predictor.predict(dev) if pipe.is_trained else None
        if self.before is None and not self.settings["max_epochs"]:
            raise SsaError(
                "With no epochs the model would stay untrained. Give --epochs 1 or more."
            )

    @property
    def ignored_settings(self) -> list[str]:
        """The settings of `spacy train` that the config makes use of, and that have no effect."""
        idle = {"max_steps": 0, "patience": 0, "accumulate_gradient": 1}
        return [f"training.{name}" for name, value in idle.items() if self.settings[name] != value]

    def steps(
        self, score_from: int = 1, average_from: int | None = None
    ) -> Iterator[Step | Epoch | UnscoredEpoch | Average]:
        """Train, and leave the epoch that is best on dev in the output.

        score_from: The first epoch to score. The last always is.
        average_from: The mean of this epoch's weights and all later ones competes with the epochs.
        """
        if average_from and average_from >= self.settings["max_epochs"]:
            raise SsaError(
                f"--average-from {average_from} leaves nothing to average, as there are "
                f"{self.settings['max_epochs']} epochs. Give an earlier one."
            )
        epochs = [self._batches(epoch) for epoch in range(self.settings["max_epochs"])]
        if epochs:
            initialize(self.nlp, self.recipe, self.examples)
        else:
            self._keep_if_best(0, evaluate(self.dev, self.before or ()))
        optimizer = from_config(self.nlp, "training.optimizer")
        progress = self.checkpoint.resume(self.nlp, optimizer)
        self._started -= progress.cpu_seconds
        self.predictor.pipe.rates.n_updates = progress.step
        self.predictor.pipe.rates.is_fine_tuning = self.before is not None
        schedule = self.settings["before_update"] and from_config(
            self.nlp, "training.before_update"
        )
        step, total, due = 0, sum(map(len, epochs)), time.monotonic() + CHECKPOINT_SECONDS
        for epoch, batches in enumerate(epochs):
            losses = []
            for batch in batches:
                step += 1
                if step <= progress.step:
                    optimizer.step_schedules()
                    continue
                # Seeding each step makes a resumed run equal to an unbroken one.
                fix_random_seed(((self.settings["seed"] or 0) * 1_000_003 + step) % 2**32)
                if schedule:
                    schedule(self.nlp, {"step": step - 1, "epoch": epoch, "n_steps": total})
                losses.append(self._update(batch, optimizer))
                if batch is batches[-1]:
                    if average_from and epoch + 1 >= average_from:
                        save_weights(self.predictor.pipe.model, self.checkpoint.weights(epoch + 1))
                    is_scored = epoch + 1 >= min(score_from, len(epochs))
                    end = self._end_epoch if is_scored else UnscoredEpoch
                    yield end(epoch + 1, sum(losses) / len(losses))
                if (start := time.monotonic()) >= due:
                    self.checkpoint.save(self.nlp, optimizer, Progress(step, self._cpu_seconds()))
                    due = start + max(
                        CHECKPOINT_SECONDS, (time.monotonic() - start) / CHECKPOINT_SHARE
                    )
                yield Step(step, total)
        if average_from:
            yield self._average(range(average_from, len(epochs) + 1))
        self.checkpoint.finish(epochs=len(epochs), cpu_minutes=round(self._cpu_seconds() / 60, 1))

    def _keep_gold(self, gold: dict[int, Batch]) -> None:
        """Where no other pipe can change a doc, its gold is read once for all epochs."""
        if len(self.nlp.pipeline) == 1:
            self.predictor.pipe.known_gold = gold

    def _update(self, batch: Sequence[Example], optimizer: Optimizer) -> float:
        pipe, frozen = self.predictor.pipe, self.settings["frozen_components"]
        if pipe.known_gold:
            loss = pipe.learn(pipe.gold(batch), self.settings["dropout"])
        else:
            loss = self.nlp.update(
                batch,
                drop=self.settings["dropout"],
                sgd=False,  # type: ignore[arg-type]
                exclude=frozen,
                annotates=self.settings["annotating_components"],
            )[pipe.name]
        # Only now, as a pipe that others listen to gets its gradient from them.
        for name, other in self.nlp.pipeline:
            if name not in frozen and isinstance(other, TrainablePipe) and other.is_trainable:
                other.finish_update(optimizer)
        optimizer.step_schedules()
        return loss

    def _batches(self, epoch: int) -> list[list[Example]]:
        random.seed(f"{self.settings['seed']} {epoch}")
        shuffled = random.sample(self.examples, len(self.examples))
        return list(from_config(self.nlp, "training.batcher")(shuffled))

    def _end_epoch(self, number: int, loss: float) -> Epoch:
        scores = self._score()
        is_best = self._keep_if_best(number, scores)
        return Epoch(number, loss, scores, self.predictor.threshold, is_best)

    def _average(self, epochs: range) -> Average:
        # A run that was resumed with an earlier --average-from lacks some.
        kept = [epoch for epoch in epochs if self.checkpoint.weights(epoch).exists()]
        load_mean(self.predictor.pipe.model, list(map(self.checkpoint.weights, kept)))
        scores = self._score()
        is_best = self._keep_if_best(epochs[-1], scores, averaged=kept)
        return Average(scores, self.predictor.threshold, is_best)

    def _score(self) -> Scores:
        encoding = getattr(self.predictor.pipe.scorer, "encoding", "head_first")
        return evaluate(self.dev, choose_threshold(self.predictor, self.dev), encoding=encoding)

    def _keep_if_best(self, epoch: int, scores: Scores, **facts: object) -> bool:
        flat = flat_scores(scores, self.predictor.pipe.spans_key)
        weights = self.settings["score_weights"]
        score = sum(value * (weights.get(name) or 0) for name, value in flat.items())
        if score < self.checkpoint.best_score():
            return False
        # Or `spacy package` would tie the model to this minor version.
        self.nlp.meta.setdefault("requirements", [f"spacy_ssa>={__version__}"])
        self.nlp.meta["performance"] = flat
        self.nlp.meta["training"] = {"best_epoch": epoch, "score": score, **facts}
        self.checkpoint.save_best(self.nlp)
        return True

    def _cpu_seconds(self) -> float:
        return time.process_time() - self._started


def _content(record: Record) -> tuple[object, ...]:
    return record.text, record.tokens, record.starts, record.opinions, sorted(record.roles)
