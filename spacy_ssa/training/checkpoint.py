"""What a training run keeps beside its output, so that it can go on after a kill."""

import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

import safetensors.torch
import srsly
from spacy.language import Language
from thinc.api import Optimizer

from spacy_ssa.core.atomic import atomic_folder, atomic_write, recover_folder
from spacy_ssa.core.errors import SsaError
from spacy_ssa.training.moments import read_moments, restore_moments


@dataclass(frozen=True, slots=True)
class Progress:
    step: int = 0
    cpu_seconds: float = 0.0


class Checkpoint:
    """A folder with the `last` state and the `best` pipeline of the run that `signature` names."""

    def __init__(self, output: Path, signature: str, *, restart: bool) -> None:
        self.output = output
        self.folder = output.with_name(f"{output.name}.checkpoint")
        self.last, self.best = self.folder / "last", self.folder / "best"
        for folder in (self.last, self.best):
            recover_folder(folder)
        mark = self.folder / "signature"
        if self.folder.exists() and not mark.exists() and any(self.folder.iterdir()):
            raise SsaError(f"{self.folder} is in the way of the checkpoint. Move it.")
        if restart or not self.last.exists():
            shutil.rmtree(self.folder, ignore_errors=True)
        elif mark.read_text() != signature:
            raise SsaError(
                f"{self.folder} holds an unfinished run with other data or settings. Repeat that "
                "run's command to finish it, or add --restart to discard it."
            )
        with atomic_write(mark) as draft:
            draft.write_text(signature)

    def save(self, nlp: Language, optimizer: Optimizer, progress: Progress) -> None:
        with atomic_folder(self.last) as draft:
            nlp.to_disk(draft / "pipeline")
            safetensors.torch.save_file(
                read_moments(nlp, optimizer), draft / "optimizer.safetensors"
            )
            srsly.write_json(draft / "progress.json", asdict(progress))

    def resume(self, nlp: Language, optimizer: Optimizer) -> Progress:
        """Load the last state, if there is one."""
        if not self.last.exists():
            return Progress()
        for name, pipe in nlp.pipeline:
            if name not in nlp.config["training"]["frozen_components"] and hasattr(pipe, "model"):
                pipe.from_disk(self.last / "pipeline" / name, exclude=["vocab"])  # type: ignore[attr-defined]
        moments = safetensors.torch.load_file(self.last / "optimizer.safetensors")
        restore_moments(nlp, optimizer, moments)
        return Progress(**srsly.read_json(self.last / "progress.json"))

    def weights(self, epoch: int) -> Path:
        """Where those of an epoch that is to be averaged go."""
        return self.folder / f"epoch-{epoch}.safetensors"

    def best_score(self) -> float:
        if not self.best.exists():
            return -1.0
        return float(srsly.read_json(self.best / "meta.json")["training"]["score"])

    def save_best(self, nlp: Language) -> None:
        with atomic_folder(self.best) as draft:
            nlp.to_disk(draft)

    def finish(self, **facts: float) -> None:
        """The best pipeline, with these facts of the whole run, becomes the output."""
        meta = srsly.read_json(self.best / "meta.json")
        meta["training"].update(facts)
        with atomic_write(self.best / "meta.json") as draft:
            srsly.write_json(draft, meta)
        with atomic_folder(self.output) as draft:
            shutil.copytree(self.best, draft, dirs_exist_ok=True)
        shutil.rmtree(self.folder)
