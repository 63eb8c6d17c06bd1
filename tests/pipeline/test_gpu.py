import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from thinc.api import has_cupy, require_cpu
from thinc.compat import has_torch_cuda_gpu

from spacy_ssa.metrics.scores import evaluate
from spacy_ssa.pipeline.predictor import Predictor

pytestmark = pytest.mark.skipif(
    not (has_cupy and has_torch_cuda_gpu), reason="there is no GPU with CuPy and torch for CUDA"
)

ROOT = Path(__file__).parents[2]


@pytest.fixture
def gpu():
    spacy.require_gpu()
    yield
    require_cpu()


def sf1(nlp, examples):
    return evaluate(examples, Predictor(nlp, "").predict(examples)).sf1.f1


@pytest.mark.parametrize(
    ("family", "parser"),
    [
        ("pointer", {}),
        ("pointer", {"beam_size": 3}),
        *(
            ("perin", {"head": h})
            for h in ("vote", "opinion_tuple", "node_centric", "labeled_edge")
        ),
    ],
)
def test_what_was_learned_on_a_gpu_loads_on_either_device(
    gpu, memorise, examples, tmp_path, family, parser
):
    nlp = memorise(family, steps=200, parser=parser)
    assert next(Predictor(nlp, "").pipe.network.parser.module.parameters()).is_cuda
    learned = sf1(nlp, examples)
    assert learned > 0.8
    nlp.to_disk(tmp_path)
    assert sf1(spacy.load(tmp_path), examples) == learned
    require_cpu()
    assert sf1(spacy.load(tmp_path), examples) == learned


@pytest.mark.parametrize("config", ["perin", "pointer"])
def test_spacy_train_takes_a_gpu(tiny_encoder, tmp_path, config):
    data = ROOT / "assets" / "starter" / "dev" / "apps.json"
    command = [sys.executable, "-m", "spacy", "train", ROOT / "configs" / f"{config}.cfg"]
    command += ["--gpu-id", "0", "--output", tmp_path, "--paths.train", data, "--paths.dev", data]
    command += ["--vars.encoder", tiny_encoder, "--training.max_epochs", "2"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Using GPU: 0" in done.stdout
    assert Predictor.load(tmp_path / "model-last").pipe.is_trained
