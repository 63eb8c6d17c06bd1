"""Training by epochs, which unlike `spacy train` scores its last step and survives a kill."""

import hashlib
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import fix_random_seed

from spacy_ssa import __version__
from spacy_ssa.core.errors import Repair, SsaError
from spacy_ssa.core.record import Record
from spacy_ssa.doc.records import blank_doc, widenings
from spacy_ssa.metrics.scores import Scores, evaluate
from spacy_ssa.pipeline.predictor import Predictor, require_replaceable
from spacy_ssa.pipeline.scorer import flat_scores
from spacy_ssa.training.checkpoint import Checkpoint, Progress
from spacy_ssa.training.corpus import single_sentences, to_examples
from spacy_ssa.training.dev_threshold import choose_threshold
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
    ) -> None:
        self._started = time.process_time()
        output = output.resolve()
        require_replaceable(output)
        for name, records in (("training", train), ("dev", dev)):
            if not any(record.opinions for record in records):
                raise SsaError(f"The {name} data holds no opinion. Label some, and export again.")
        self.nlp: Language = start_pipeline(recipe)
        self.settings = self.nlp.config.interpolate()["training"]
        if self.settings["max_epochs"] < 0:
            raise SsaError("The number of epochs is negative. Give 0 or more.")
        fix_random_seed(self.settings["seed"] or 0)
        self.recipe, self.train, self.dev = recipe, train, dev
        self.predictor = Predictor(self.nlp, str(output))
        signature = repr((recipe.model, self.nlp.config.to_str(), *map(_content, (*train, *dev))))
        digest = hashlib.sha256(signature.encode(errors="replace")).hexdigest()
        self.checkpoint = Checkpoint(output, digest, restart=restart)
        pipe = self.predictor.pipe
        self.examples = to_examples(single_sentences(train, self.nlp), self.nlp, pipe.spans_key)
        pipe.load()
        self.before = self.predictor.predict(dev) if pipe.is_trained else None
        if self.before is None and not self.settings["max_epochs"]:
            raise SsaError(
                "With no epochs the model would stay untrained. Give --epochs 1 or more."
            )

    def repairs(self, file: str) -> list[Repair]:
        raw = (record for record in self.train if record.opinions)
        return [r for record in raw for r in widenings(record, blank_doc(record, self.nlp), file)]

    def steps(self, score_from: int = 1) -> Iterator[Step | Epoch | UnscoredEpoch]:
        """Train, and leave the epoch that is best on dev in the output.

        score_from: The first epoch to score. The last always is.
        """
        epochs = [self._batches(epoch) for epoch in range(self.settings["max_epochs"])]
        if epochs:
            initialize(self.nlp, self.recipe, self.examples)
        else:
            self._keep_if_best(0, evaluate(self.dev, self.before or ()))
        progress = self.checkpoint.resume(self.nlp)
        self._started -= progress.cpu_seconds
        optimizer = from_config(self.nlp, "training.optimizer")
        schedule = self.settings["before_update"] and from_config(
            self.nlp, "training.before_update"
        )
        step, total, due = 0, sum(map(len, epochs)), time.monotonic() + CHECKPOINT_SECONDS
        for epoch, batches in enumerate(epochs):
            losses = []
            for batch in batches:
                step += 1
                if step <= progress.step:
                    continue
                # Seeding each step makes a resumed run equal to an unbroken one.
                fix_random_seed(((self.settings["seed"] or 0) * 1_000_003 + step) % 2**32)
                if schedule:
                    schedule(self.nlp, {"step": step - 1, "epoch": epoch, "n_steps": total})
                own = self.nlp.update(
                    batch,
                    drop=self.settings["dropout"],
                    sgd=optimizer,
                    exclude=self.settings["frozen_components"],
                    annotates=self.settings["annotating_components"],
                )
                optimizer.step_schedules()
                losses.append(own[self.predictor.pipe.name])
                if batch is batches[-1]:
                    is_scored = epoch + 1 >= min(score_from, len(epochs))
                    end = self._end_epoch if is_scored else UnscoredEpoch
                    yield end(epoch + 1, sum(losses) / len(losses))
                if (start := time.monotonic()) >= due:
                    self.checkpoint.save(self.nlp, Progress(step, self._cpu_seconds()))
                    due = start + max(
                        CHECKPOINT_SECONDS, (time.monotonic() - start) / CHECKPOINT_SHARE
                    )
                yield Step(step, total)
        self.checkpoint.finish(epochs=len(epochs), cpu_minutes=round(self._cpu_seconds() / 60, 1))

    def _batches(self, epoch: int) -> list[list[Example]]:
        random.seed(f"{self.settings['seed']} {epoch}")
        shuffled = random.sample(self.examples, len(self.examples))
        return list(from_config(self.nlp, "training.batcher")(shuffled))

    def _end_epoch(self, number: int, loss: float) -> Epoch:
        encoding = getattr(self.predictor.pipe.scorer, "encoding", "head_first")
        scores = evaluate(self.dev, choose_threshold(self.predictor, self.dev), encoding=encoding)
        is_best = self._keep_if_best(number, scores)
        return Epoch(number, loss, scores, self.predictor.threshold, is_best)

    def _keep_if_best(self, epoch: int, scores: Scores) -> bool:
        flat = flat_scores(scores, self.predictor.pipe.spans_key)
        weights = self.settings["score_weights"]
        score = sum(value * (weights.get(name) or 0) for name, value in flat.items())
        if score < self.checkpoint.best_score():
            return False
        # Or `spacy package` would tie the model to this minor version.
        self.nlp.meta.setdefault("requirements", [f"spacy_ssa>={__version__}"])
        self.nlp.meta["performance"] = flat
        self.nlp.meta["training"] = {"best_epoch": epoch, "score": score}
        self.checkpoint.save_best(self.nlp)
        return True

    def _cpu_seconds(self) -> float:
        return time.process_time() - self._started


def _content(record: Record) -> tuple[object, ...]:
    return record.text, record.tokens, record.opinions, sorted(record.roles)
