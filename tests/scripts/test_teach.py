from pathlib import Path

import spacy
import torch
from torch.nn.utils import parameters_to_vector

from scripts.pack import pack
from scripts.teach import JointRun, teach
from spacy_ssa.datasets.annotations import write_annotations
from spacy_ssa.metrics.scores import evaluate
from spacy_ssa.pipeline.predictor import Predictor
from spacy_ssa.training import loop
from spacy_ssa.training.recipe import Recipe

CONFIG = Path(__file__).parents[2] / "configs" / "bundled_english.cfg"


def start(tiny_encoder, examples, output, epochs):
    settings = {"vars.encoder": str(tiny_encoder), "vars.revision": "main", "vars.frozen_layers": 0}
    settings |= {"training.max_epochs": epochs, "training.optimizer.learn_rate": 0.005}
    return JointRun(Recipe(config=CONFIG, settings=settings), examples, examples, output).steps(999)


def test_both_parsers_learn_on_one_encoder_and_are_packed_apart(tiny_encoder, examples, tmp_path):
    list(start(tiny_encoder, examples, tmp_path / "both", 120))
    one, other = (pipe.network.transformer for _, pipe in spacy.load(tmp_path / "both").pipeline)

    for name, weight in one.adapters.up.items():
        assert weight.any() and torch.equal(weight, other.adapters.up[name])
    for family in ("perin", "pointer"):
        pack(tmp_path / "both", tmp_path / family, threshold=0.5, family=family)
        predictor = Predictor.load(tmp_path / family)
        assert evaluate(examples, predictor.predict(examples)).sf1.f1 > 0.9
        assert family in type(predictor.pipe.network.family).__name__.lower()


def test_a_second_pass_goes_on_from_both_parsers_and_keeps_one_encoder(
    tiny_encoder, examples, tmp_path
):
    list(start(tiny_encoder, examples, tmp_path / "first", 2))
    write_annotations(examples, data := tmp_path / "data.spacy")
    teach(data, data, tmp_path / "first", tmp_path / "second")
    before, after = (
        [pipe.network for _, pipe in spacy.load(tmp_path / name).pipeline]
        for name in ("first", "second")
    )

    for old, new in zip(before, after, strict=True):
        one, other = (parameters_to_vector(own.parser.module.parameters()) for own in (old, new))
        assert 0 < (one - other).abs().max() < 0.01
    for name, weight in after[0].transformer.adapters.up.items():
        assert torch.equal(weight, after[1].transformer.adapters.up[name])


def test_a_resumed_run_equals_an_unbroken_one(tiny_encoder, examples, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    list(start(tiny_encoder, examples, tmp_path / "whole", 4))
    next(e for e in start(tiny_encoder, examples, tmp_path / "broken", 4) if type(e) is loop.Step)
    list(start(tiny_encoder, examples, tmp_path / "broken", 4))

    files = list((tmp_path / "whole").glob("*/*.safetensors"))
    assert len(files) == 4
    for file in files:
        same = tmp_path / "broken" / file.parent.name / file.name
        assert file.read_bytes() == same.read_bytes()
