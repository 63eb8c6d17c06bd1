"""The workflow of project.yml, on the starter corpus with a tiny encoder."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import spacy
import srsly
from spacy.cli.evaluate import evaluate

ROOT = Path(__file__).parents[1]


def test_all_trains_a_model_that_spacy_evaluates_and_packages(tiny_encoder, tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    shutil.copytree(ROOT / "assets", tmp_path / "assets")
    settings = f"training.max_epochs=1; vars.encoder={tiny_encoder}"
    for name in ("all", "package"):
        command = [
            sys.executable,
            "-m",
            "spacy",
            "project",
            "run",
            name,
            ".",
            "--vars.set",
            settings,
        ]
        subprocess.run(
            command, cwd=tmp_path, env={**os.environ, "OMP_NUM_THREADS": "1"}, check=True
        )
    model = tmp_path / "training/starter/pointer/model-best"
    (wheel,) = tmp_path.glob("packages/*/dist/*.whl")

    assert spacy.load(model).lang == "en"
    assert srsly.read_json(model.with_name("predictions.json"))
    assert evaluate(str(model), tmp_path / "corpus/starter/dev.spacy")["expression_f1"] > 0
    assert any(name.endswith("parser.safetensors") for name in zipfile.ZipFile(wheel).namelist())
