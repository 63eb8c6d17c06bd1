from pathlib import Path

import pytest
import spacy
import srsly
import torch

from spacy_ssa import SsaError
from spacy_ssa.pipeline.factories import FACTORIES
from spacy_ssa.training import loop
from spacy_ssa.training.loop import Average, Epoch, Run, Step, UnscoredEpoch
from spacy_ssa.training.recipe import Recipe
from spacy_ssa.training.schedules import EpochDecay, WarmupDecay


@pytest.fixture
def start(tiny_encoder, examples, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(loop, "CHECKPOINT_SHARE", float("inf"))

    def run(output, epochs=3, restart=False):
        settings = {"training.max_epochs": epochs, "training.batcher.tokens": 20}
        recipe = Recipe(encoder=str(tiny_encoder), settings=settings)
        return Run(recipe, examples, examples, output, restart=restart)

    return run


def kill(run):
    next(event for event in run.steps() if isinstance(event, Step) and event.done == 4)


def test_a_killed_run_goes_on_to_the_same_weights(start, tmp_path):
    unbroken = start(tmp_path / "unbroken")
    list(unbroken.steps())
    kill(start(tmp_path / "killed"))
    resumed = start(tmp_path / "killed")
    steps = [event.done for event in resumed.steps() if isinstance(event, Step)]

    assert steps[0] == 5
    assert resumed.predictor.pipe.to_bytes() == unbroken.predictor.pipe.to_bytes()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["killed", "unbroken"]


def test_a_listening_run_goes_on_to_the_same_weights(start, tiny_encoder, examples, tmp_path):
    def run(output):
        settings = {"training.max_epochs": 2, "training.batcher.tokens": 20}
        settings["vars.encoder"] = str(tiny_encoder)
        config = Path(__file__).parents[2] / "configs" / "transformer.cfg"
        return Run(Recipe(config=config, settings=settings), examples, examples, output)

    def weights(finished):
        list(finished.steps())
        model = finished.nlp.get_pipe("transformer").model.transformer
        return torch.cat([weight.flatten() for weight in model.parameters()])

    kill(run(tmp_path / "killed"))

    assert torch.equal(weights(run(tmp_path / "killed")), weights(run(tmp_path / "unbroken")))


def test_averaging_gives_the_mean_of_the_last_epochs_even_after_a_kill(start, tmp_path):
    def weights(run):
        network = run.predictor.pipe.network
        modules = network.transformer, network.parser.module
        return torch.cat([w.detach().flatten() for own in modules for w in own.parameters()])

    plain = start(tmp_path / "plain")
    _, second, third = (weights(plain) for event in plain.steps() if isinstance(event, Epoch))
    killed = start(tmp_path / "mean").steps(average_from=2)
    next(event for event in killed if isinstance(event, Step) and event.done == event.total - 1)
    resumed = start(tmp_path / "mean")
    *_, last = resumed.steps(average_from=2)
    facts = srsly.read_json(tmp_path / "mean/meta.json")["training"]

    assert isinstance(last, Average) and not torch.allclose(second, third)
    assert torch.allclose(weights(resumed), (second + third) / 2, atol=1e-6)
    assert facts.get("averaged") == ([2, 3] if last.is_best else None)
    with pytest.raises(SsaError, match="leaves nothing to average"):
        next(start(tmp_path / "late").steps(average_from=3))


def test_another_run_does_not_take_over_a_checkpoint(start, tmp_path):
    kill(start(tmp_path / "model"))
    with pytest.raises(SsaError, match="other data or settings"):
        start(tmp_path / "model", epochs=2)

    assert next(start(tmp_path / "model", epochs=2, restart=True).steps()).done == 1


def test_the_best_epoch_is_saved_with_its_threshold(start, tmp_path):
    epochs = [event for event in start(tmp_path / "model").steps() if isinstance(event, Epoch)]
    best = max(reversed(epochs), key=lambda epoch: epoch.scores.sf1.f1)

    assert srsly.read_json(tmp_path / "model/meta.json")["training"]["best_epoch"] == best.number
    assert spacy.load(tmp_path / "model").get_pipe(FACTORIES["perin"]).threshold == best.threshold


@pytest.mark.parametrize(
    ("schedule", "factors"),
    [
        (WarmupDecay(0.25), [0.5, 5 / 6, 1 / 2, 1 / 6]),
        (WarmupDecay(0.25, "cosine"), [0.5, 0.933, 0.5, 0.067]),
        (EpochDecay(0.5, 2), [1, 1, 0.5, 0.5]),
    ],
)
def test_schedules_scale_the_rate(schedule, factors):
    nlp = spacy.blank("en")
    pipe, found = nlp.add_pipe("structured_sentiment"), []
    for step in range(4):
        schedule(nlp, {"step": step, "epoch": step, "n_steps": 4})
        found.append(pipe.rates.factor)

    assert found == pytest.approx(factors, abs=1e-3)


@pytest.mark.parametrize(("first", "scored"), [(2, [2, 3]), (9, [3])])
def test_early_epochs_can_go_unscored_but_never_the_last(start, tmp_path, first, scored):
    events = list(start(tmp_path / "model").steps(score_from=first))

    assert [event.number for event in events if isinstance(event, Epoch)] == scored
    unscored = [event.number for event in events if isinstance(event, UnscoredEpoch)]
    assert unscored == list(range(1, scored[0]))
