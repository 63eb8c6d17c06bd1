"""A loaded model behind an interface of plain values, for commands and batch jobs."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import spacy
import torch
from spacy.language import Language

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.opinion import ALL_ROLES, Opinion
from spacy_ssa.core.record import Record
from spacy_ssa.doc.records import blank_doc, tokenizing
from spacy_ssa.doc.span_group import read_opinions
from spacy_ssa.model.bundle_names import BEST_FAMILY
from spacy_ssa.model.bundles import read_bundle
from spacy_ssa.pipeline.loading import load_pipeline, our_pipe


class Predictor:
    def __init__(self, nlp: Language, name: str) -> None:
        self.nlp, self.name, self.pipe = nlp, name, our_pipe(nlp, name)
        self.lang = nlp.lang or "xx"
        self.max_length = nlp.max_length

    @classmethod
    def load(cls, model: str | Path | None = None, threshold: float | None = None) -> "Predictor":
        """`model` is a bundled one's name, or a saved or installed pipeline."""
        name = str(model or BEST_FAMILY)
        predictor = cls(load_pipeline(name), name)
        if threshold is not None:
            predictor.pipe.threshold = threshold
        return predictor

    @property
    def threshold(self) -> float:
        return self.pipe.threshold

    @cached_property
    def fingerprint(self) -> str:
        """Changes when the weights or the settings do."""
        if self.nlp.path is None:
            return read_bundle(self.pipe.pretrained or "").weights_hash
        hashes = hashlib.sha256()
        folders = (self.nlp.path / name for name in self.nlp.pipe_names)
        files = sorted(file for folder in folders for file in folder.rglob("*") if file.is_file())
        for file in (self.nlp.path / "config.cfg", *files):
            with file.open("rb") as stream:
                hashes.update(hashlib.file_digest(stream, "sha256").digest())
        return hashes.hexdigest()

    def warm_up(self) -> None:
        """Load the weights and whatever else the first text would wait for."""
        self.extract(["Ready."])

    def extract(self, texts: Sequence[str], lang: str = "xx") -> list[tuple[Opinion, ...]]:
        records = [Record(id="", text=text) for text in texts]
        return [record.opinions for record in self.predict(records, lang)]

    def predict(self, records: Sequence[Record], lang: str = "xx") -> list[Record]:
        """The records with the model's opinions in place of their own. They keep their tokens.

        lang: Their language, whose tokenizer a pipeline of no language and no other pipe borrows.
        """
        for record in records:
            if len(record.text) > self.max_length:
                raise SsaError(
                    f'The text "{record.text[:40]}…" has {len(record.text):,} characters, and '
                    f"the limit is {self.max_length:,}. Split it."
                )
        borrows = self.lang == "xx" != lang and len(self.nlp.pipeline) == 1
        maker = tokenizing(lang) if borrows else self.nlp
        with maker.memory_zone():
            docs = self.nlp.pipe((blank_doc(r, maker) for r in records), batch_size=256)
            found = [read_opinions(doc, self.pipe.spans_key) or () for doc in docs]
        return [
            replace(record, opinions=opinions, roles=ALL_ROLES)
            for record, opinions in zip(records, found, strict=True)
        ]


def set_threads(n_threads: int) -> None:
    torch.set_num_threads(n_threads)


def use_gpu(gpu_id: int) -> None:
    """For the pipelines that are made after this. -1 is the CPU."""
    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except (RuntimeError, ValueError) as error:
            raise SsaError(
                f"GPU {gpu_id} cannot be used ({error}). That needs CuPy and torch for CUDA. "
                "Leave --gpu-id out to use the CPU."
            ) from None
        # cuDNN plans its attention anew for each shape, and sentences come in many.
        torch.backends.cuda.enable_cudnn_sdp(False)
