"""Training one system with one seed, and scoring it. Each step is skipped if its file exists.

NAME/seed-N/model              the pipeline, and train.log beside it
NAME/seed-N/trial.json         what it was trained with, and for how long
NAME/seed-N/SPLIT/CORPUS.json  its predictions, without text
"""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from spacy.util import load_config

from spacy_ssa.core.errors import SsaError
from spacy_ssa.datasets.splits import sources_in
from spacy_ssa.experiments.entrants import Entrant
from spacy_ssa.experiments.plan import System
from spacy_ssa.formats.corpora import semeval
from spacy_ssa.formats.text import read_json, read_text, write_text
from spacy_ssa.pipeline.predictor import Predictor

VERSION = 1


@dataclass(frozen=True)
class Trial(Entrant):
    """`root` is the folder of the grid. GPU -1 is the CPU."""

    system: System
    seed: int
    data: Path
    root: Path
    gpu_id: int = -1

    @property
    def name(self) -> str:
        return self.system.name

    @property
    def corpora(self) -> tuple[str, ...]:
        return self.system.test

    @property
    def folder(self) -> Path:
        return self.root / self.name / f"seed-{self.seed}"

    @property
    def is_trained(self) -> bool:
        return (self.folder / "trial.json").exists()

    def facts(self) -> dict[str, Any]:
        """Those of a trained trial, which must have had the settings that its system has now."""
        facts: dict[str, Any] = read_json(self.folder / "trial.json")
        if facts["version"] > VERSION:
            raise SsaError(f"{self.folder} was made by a later release. Upgrade spacy_ssa.")
        if facts["settings"] != self._settings():
            raise SsaError(
                f"{self.folder} was trained with other settings, or its config has changed. "
                "Delete it, or give another --output."
            )
        return facts

    def train(self, n_threads: int) -> None:
        """In a process of its own, so that its CPU time and its memory are its own."""
        system, model, log = self.system, self.folder / "model", self.folder / "train.log"
        command = [sys.executable, "-m", "spacy_ssa", "train", self.data / system.train]
        command += ["--config", system.config, "--set", system.settings, "--output", model]
        command += ["--seed", str(self.seed), "--score-from", str(system.score_from)]
        command += ["--gpu-id", str(self.gpu_id)]
        command += ["--average-from", str(system.average_from)] if system.average_from else []
        self.folder.mkdir(parents=True, exist_ok=True)
        environment = {**os.environ, "OMP_NUM_THREADS": str(n_threads)}
        with log.open("ab") as stream:
            done = subprocess.run(
                list(map(str, command)), stdout=stream, stderr=stream, env=environment
            )
        if done.returncode:
            last = log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise SsaError(f"Training stopped with code {done.returncode}. {log} ends: {last}")
        facts = {
            "version": VERSION,
            "settings": self._settings(),
            "encoder": _encoder(load_config(model / "config.cfg", interpolate=True)["components"]),
            "cpu_minutes": read_json(model / "meta.json")["training"]["cpu_minutes"],
        }
        write_text(self.folder / "trial.json", json.dumps(facts, indent=2) + "\n")

    def predict(self, splits: Sequence[str]) -> None:
        predictor = None
        for corpus in self.corpora:
            for source in sources_in(self.data / corpus):
                file = self.predictions(corpus, source.split or "")
                if source.split in splits and not file.exists():
                    predictor = predictor or Predictor.load(self.folder / "model")
                    texts = [replace(record, opinions=()) for record in source.read().records]
                    semeval.write(predictor.predict(texts), file, with_text=False)

    def _settings(self) -> dict[str, Any]:
        lines = (line.strip() for line in read_text(self.system.config).splitlines())
        config = "\n".join(line for line in lines if line and not line.startswith("#"))
        return {
            "train": self.system.train,
            "config": hashlib.sha256(config.encode()).hexdigest(),
            "set": self.system.settings,
            "score_from": self.system.score_from,
            **({"average_from": self.system.average_from} if self.system.average_from else {}),
        }


def _encoder(section: dict[str, Any]) -> str:
    """The names of the transformers in a section of a config."""
    if "Transformer" in section.get("@architectures", "") and "name" in section:
        return str(section["name"])
    names = (_encoder(value) for value in section.values() if isinstance(value, dict))
    return ", ".join(filter(None, names))
