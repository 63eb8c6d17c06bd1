import re
from dataclasses import replace
from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train as spacy_train
from typer.testing import CliRunner

from spacy_ssa import SsaError
from spacy_ssa.cli.main import app
from spacy_ssa.datasets.annotations import write_annotations
from spacy_ssa.pipeline.factories import FACTORIES
from spacy_ssa.pipeline.predictor import Predictor

CONFIGS = Path(__file__).parents[2] / "configs"


@pytest.fixture
def data(examples, tmp_path):
    write_annotations(examples, tmp_path / "data.json")
    return tmp_path / "data.json"


@pytest.fixture
def train(data, tmp_path):
    def run(*flags):
        arguments = ["train", data, "--output", tmp_path / "model", *flags]
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).output

    return run


def test_zero_epochs_give_the_starting_model(train, tiny_model, examples, tmp_path):
    output = train("--model", tiny_model, "--epochs", 0)
    before, after = (Predictor.load(m).predict(examples) for m in (tiny_model, tmp_path / "model"))

    assert before == after
    assert "Training on 5 texts" in output
    assert re.search(r"Before 100.0 .*\n +After +100.0 .*\n +Change +\+0.0", output)


def test_it_says_which_settings_it_ignores(train, tiny_model):
    start = "--model", tiny_model, "--epochs", 0
    output = train(*start, "--set", "training.patience=5; training.max_steps=9")

    assert "ignores training.max_steps and training.patience" in output
    assert "ignores" not in train(*start)


def test_fine_tuning_learns_new_labels(train, data, tiny_model, examples, tmp_path):
    renamed = [
        replace(e, opinions=tuple(replace(o, polarity=f"Very {o.polarity}") for o in e.opinions))
        for e in examples
    ]
    write_annotations(renamed, data)
    fast = ("--set", "training.optimizer.learn_rate=0.01", "--set", "training.batcher.tokens=12")
    output = train("--model", tiny_model, "--dev", data, *fast)
    doc = spacy.load(tmp_path / "model")(examples[1].text)

    assert re.search(r"Before +0.0", output)
    assert [opinion.polarity for opinion in doc._.opinions] == ["Very Negative"]


@pytest.mark.parametrize("family", FACTORIES)
def test_a_small_file_gets_enough_steps_to_learn_its_own_labels(family, faults, tmp_path):
    """Half the epochs do, which halves the time of this test."""
    flags = ["--model", family, "--epochs", "6", "--score-from", "6"]
    arguments = ["train", str(faults / "own_labels.csv"), "--output", str(tmp_path / "m"), *flags]
    output = CliRunner().invoke(app, arguments, catch_exceptions=False).output

    assert float(re.search(r"After +([\d.]+)", output)[1]) > 90


def test_a_model_that_mistakes_its_labels_is_flagged(train, data, tiny_model, examples):
    renamed = (
        replace(e, opinions=tuple(replace(o, polarity="Odd") for o in e.opinions)) for e in examples
    )
    write_annotations(list(renamed), data)
    output = train("--model", tiny_model, "--dev", data, "--epochs", 0)

    assert "mistakes their labels" in output and "got worse" not in output


def test_aspect_data_trains_and_is_scored_on_its_targets(tiny_model, faults, tmp_path):
    data = str(faults / "aspect_only.csv")
    flags = ["--dev", data, "--model", str(tiny_model), "--epochs", "1"]
    arguments = ["train", data, "--output", str(tmp_path / "m"), *flags]

    assert "Targeted F1 on the dev texts" in CliRunner().invoke(app, arguments).output


def test_another_language_starts_from_a_bare_encoder(train, tiny_encoder, tmp_path):
    output = train("--encoder", tiny_encoder, "--lang", "nb", "--parser", "pointer", "--epochs", 1)
    nlp = spacy.load(tmp_path / "model")

    assert "Before untrained" in output
    assert (nlp.lang, nlp.pipe_names) == ("nb", ["structured_sentiment"])


def test_a_model_that_finds_nothing_is_flagged(train, tiny_model, tmp_path):
    nlp = spacy.load(tiny_model)
    nlp.pipeline[0][1].network.parser.module.head.label.bias.data[0] = 100
    nlp.to_disk(tmp_path / "silent")

    assert "finds nothing" in train("--model", tmp_path / "silent", "--epochs", 0)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--model", "a", "--encoder", "b"], "Give one"),
        (["--model", "no-such-model"], 'no model "no-such-model"'),
        (["--parser", "crf"], 'no parser "crf"'),
        (["--set", "epochs"], "not NAME=VALUE"),
        (["--set", "nowhere.at.all=1"], "nowhere -> at -> all"),
        (["--lang", "klingon"], "cannot tokenize"),
        (["--config", "missing.cfg"], "missing.cfg"),
    ],
)
def test_mistakes_are_explained(train, flags, message):
    with pytest.raises(SsaError, match=message):
        train(*flags)


@pytest.mark.parametrize("name", ["pointer", "perin"])
def test_spacy_train_runs_our_configs_and_chooses_a_threshold(name, data, tiny_encoder, tmp_path):
    overrides = {
        "paths.train": str(data),
        "paths.dev": str(data),
        "vars.encoder": str(tiny_encoder),
        f"components.{FACTORIES[name]}.threshold": 0.001,
        "training.max_epochs": 60,
        "training.eval_frequency": 59,
        "training.optimizer.learn_rate": 0.01,
    }
    spacy_train(CONFIGS / f"{name}.cfg", tmp_path / "out", overrides=overrides)
    predictor = Predictor.load(tmp_path / "out" / "model-best")

    assert predictor.nlp.meta["performance"]["sf1"] > 0.8
    assert predictor.threshold > 0.1


def small(component, encoder, **others):
    prefix = f"components.{component}.model"
    settings = {"tok2vec.parts.transformer.name": encoder, **others}
    return [f"--set={prefix}.{name}={value}" for name, value in settings.items()]


@pytest.mark.parametrize("variant", ["head=node_centric", "head=labeled_edge", "frozen=true"])
def test_the_perin_papers_config_trains(train, tiny_encoder, variant):
    flags = small(
        "structured_sentiment_perin", tiny_encoder, **{"tok2vec.parts.character.width": 32}
    )
    output = train(
        "--config", CONFIGS / "perin_paper.cfg", "--epochs", 1, f"--set=vars.{variant}", *flags
    )

    assert "best so far" in output


def test_the_pointer_papers_config_needs_lemmas_and_tags_unless_ablated(train, tiny_encoder):
    flags = small("structured_sentiment", tiny_encoder, **{"parser.lstm_width": 8})
    flags += ["--config", CONFIGS / "pointer_paper.cfg", "--epochs", 1]
    with pytest.raises(SsaError, match="embeds lemmas"):
        train(*flags)

    assert "best so far" in train(*flags, '--set=vars.without=["lemma","tag"]')
