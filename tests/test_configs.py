"""Every config in configs/ builds a pipeline that takes a training step."""

import math
from dataclasses import replace
from pathlib import Path

import pytest
from spacy.util import load_config

from spacy_ssa.core.record import Analysis
from spacy_ssa.core.tokens import words_and_marks
from spacy_ssa.training.loop import Epoch, Run
from spacy_ssa.training.recipe import Recipe

CONFIGS = sorted((Path(__file__).parents[1] / "configs").glob("*.cfg"))


def shrunk(section, encoder, path=()):
    """The overrides that put a tiny encoder into a config."""
    if section.get("@architectures", "").endswith(("TransformerEncoder.v1", "Model.v3")):
        yield ".".join((*path, "name")), encoder
    for name, value in section.items():
        place = ".".join((*path, name))
        if isinstance(value, dict):
            yield from shrunk(value, encoder, (*path, name))
        elif name in ("revision", "encoder_from"):
            yield place, None
        elif name == "width" and value == 768:
            yield place, 32
        elif (name == "layer" and value != "mix") or name in ("frozen_layers", "max_epochs"):
            yield place, 1


@pytest.mark.parametrize("config", CONFIGS, ids=lambda config: config.stem)
def test_it_trains(config, tiny_encoder, examples, tmp_path):
    records = [
        replace(record, tokens=tokens, analyses=(Analysis("a", "X", None, ""),) * len(tokens))
        for record in examples
        for tokens in [words_and_marks(record.text)]
    ]
    settings = dict(shrunk(load_config(config, interpolate=True), str(tiny_encoder)))
    run = Run(Recipe(config=config, settings=settings), records, records, tmp_path / "model")
    (epoch,) = (event for event in run.steps() if isinstance(event, Epoch))

    assert 0 < epoch.loss < math.inf
    assert run.ignored_settings == []
