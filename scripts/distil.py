"""Let the teacher give whole opinions to the texts that lack them, for the defaults to learn."""

import random
import shutil
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import chain
from multiprocessing import get_context
from pathlib import Path

import torch
import typer

from scripts.mix import write
from spacy_ssa.core.offsets import covered_tokens
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Record
from spacy_ssa.datasets.annotations import read_annotations
from spacy_ssa.nn.transformer import has_bfloat16
from spacy_ssa.pipeline.predictor import Predictor, set_threads, use_gpu

THRESHOLD = 0.35
"""Below the one that is best for SF1, which would teach the defaults to miss quiet complaints."""


def distil(
    teacher: str, corpus: Path, output: Path, most: int = 10**9, jobs: int = 2, gpu_id: int = -1
) -> None:
    """Write the folder OUTPUT: the whole opinions of CORPUS, and its other texts as labelled.

    The teacher reads at --most so many, first those with a partial label. The rest are left out.
    """
    own, trusted, unlabelled = (
        list(read_annotations(corpus / f"{name}.json").records)
        for name in ("polarities", "trusted", "unlabelled")
    )
    random.Random(0).shuffle(trusted)
    random.Random(0).shuffle(unlabelled)
    known = {record.text for record in (*own, *trusted)}
    records = [*own, *trusted, *(r for r in unlabelled if r.text not in known)][:most]
    label = partial(_label, teacher, gpu_id)
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        labelled = list(chain(*pool.map(label, (records[job::jobs] for job in range(jobs)))))
    n_kept = sum(record.is_partial for record in labelled)
    typer.echo(f"{n_kept:,} texts keep their partial labels, as the teacher disagrees with them.")
    write(labelled, output / "labelled.json")
    shutil.copy(corpus / "train/whole.json", output)


def agrees(labels: Sequence[Opinion], found: Sequence[Opinion]) -> bool:
    """Whether each labelled text or target has just the polarities of its label."""
    for target in {label.target for label in labels}:
        own = (o for o in found if not target or covered_tokens(o.target, target))
        if _sides(own) != _sides(label for label in labels if label.target == target):
            return False
    return True


def _sides(opinions: Iterable[Opinion]) -> set[str]:
    return {opinion.polarity for opinion in opinions} - {"Neutral"}


def _label(teacher: str, gpu_id: int, records: list[Record]) -> list[Record]:
    set_threads(1)
    use_gpu(gpu_id)
    predictor, device = Predictor.load(teacher), "cpu" if gpu_id < 0 else "cuda"
    predictor.pipe.load()
    predictor.pipe.threshold = THRESHOLD
    if (encoder := predictor.pipe.network.transformer) is not None:
        encoder.merge_adapters()
    with torch.autocast(device, torch.bfloat16, enabled=has_bfloat16(device)):
        predicted = predictor.predict(records)
    return [
        replace(found, opinions=tuple(replace(o, score=None) for o in found.opinions))
        if agrees(record.opinions, found.opinions)
        else record
        for record, found in zip(records, predicted, strict=True)
    ]


if __name__ == "__main__":
    typer.run(distil)
