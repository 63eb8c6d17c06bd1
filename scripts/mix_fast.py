"""Make the training data of `fast`: what the teacher labelled, with DMASTE a second time.

A shallow encoder learns that corpus's conventions more slowly than the defaults do.
"""

import shutil
from pathlib import Path

import typer

from scripts.mix import cleaned, write
from scripts.rawtext import as_typed
from spacy_ssa.datasets.annotations import read_annotations


def mix(data: Path, distilled: Path, output: Path) -> None:
    shutil.copytree(distilled, output, dirs_exist_ok=True)
    records = read_annotations(data / "dmaste" / "train").records
    write(cleaned(list(map(as_typed, records))), output / "products.json")


if __name__ == "__main__":
    typer.run(mix)
