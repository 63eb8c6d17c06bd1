"""Train a bundled model. Two parsers on one encoder take little longer than one."""

import gc
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import typer
from spacy.training import Example
from thinc.api import Optimizer

from spacy_ssa.datasets.annotations import read_annotations
from spacy_ssa.model.layers import Batch, encoder_shim, own_vectors, parser_loss
from spacy_ssa.pipeline.predictor import use_gpu
from spacy_ssa.training.loop import Epoch, Run, Step
from spacy_ssa.training.recipe import Recipe


class JointRun(Run):
    """Every pipe of the config is one of ours, with the same settings for its encoder."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._pipes: list[Any] = [pipe for _, pipe in self.nlp.pipeline]
        self._shims: list[Any] = [encoder_shim(pipe.network.tok2vec) for pipe in self._pipes]
        for shim in self._shims[1:]:
            shim._model = self._shims[0].module

    def _keep_gold(self, gold: dict[int, Batch]) -> None:
        pipe: Any
        for _, pipe in self.nlp.pipeline:
            pipe.known_gold = gold

    def _update(self, batch: Sequence[Example], optimizer: Optimizer) -> float:
        gold = self._pipes[0].gold(batch)
        if not gold.sentences:
            return 0.0
        for shim in (self._shims[0], *(pipe.network.parser for pipe in self._pipes)):
            shim.set_training(True)
        encoded = list(own_vectors(self._shims[0].module, gold))
        loss: Any = sum(parser_loss(pipe.model, encoded, gold) for pipe in self._pipes)
        loss.backward()
        for pipe in self._pipes:
            pipe.is_trained = True
            # The first steps the encoder, and leaves the others no gradient of it.
            pipe.finish_update(optimizer)
        return float(loss.item())


def teach(
    train: Path,
    dev: Path,
    start: Path,
    output: Path,
    gpu_id: int = -1,
    rate: float = 0.0007,
    tokens: int = 560,
) -> None:
    """Train the pipes of the config START. After a kill, the same command goes on.

    START may also be what an earlier run wrote, which gets one more pass, at --rate and in batches
    of --tokens.
    """
    gc.set_threshold(50_000, 20, 100)
    use_gpu(gpu_id)
    settings = {
        "training.max_epochs": 1,
        "training.batcher.tokens": tokens,
        "training.optimizer.learn_rate": rate,
    }
    recipe = Recipe(model=str(start), settings=settings) if start.is_dir() else Recipe(config=start)
    splits = (read_annotations(path).records for path in (train, dev))
    for event in JointRun(recipe, *splits, output).steps(score_from=99):
        if isinstance(event, Step) and not event.done % 100:
            typer.echo(f"Step {event.done:,} of {event.total:,}.")
        elif isinstance(event, Epoch):
            typer.echo(f"The last pipe's dev SF1 is {100 * event.scores.sf1.f1:.1f}.")


if __name__ == "__main__":
    typer.run(teach)
