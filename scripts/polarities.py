"""The labels of assets/polarities, which name a corpus's sentences by hash and do not quote them.

python -m scripts.polarities data assets/polarities/cebab.tsv
"""

import hashlib
from pathlib import Path

import typer

from scripts import sources
from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Record

LABELS = {
    "-": ("Negative",),
    "0": ("Neutral",),
    "+": ("Positive",),
    "+-": ("Positive", "Negative"),
}
# A comment is labelled whole, and ROAST is read by sentence already.
_UNSPLIT = ("goemotions", "roast")


def key_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def read_polarities(data: Path, file: Path) -> list[Record]:
    """The file is named after a reader in `sources`."""
    texts = [record.text for record in getattr(sources, file.stem)(data)]
    if file.stem not in _UNSPLIT:
        texts = [sentence for text in texts for sentence in sources.sentences(text)]
    return labelled(file, texts)


def labelled(file: Path, texts: list[str]) -> list[Record]:
    by_key, records = {key_of(text): text for text in texts}, []
    for number, line in enumerate(file.read_text("utf-8").splitlines(), 1):
        key, _, label = line.partition("\t")
        if label not in LABELS:
            raise SsaError(f"{file}, line {number}: the label is none of {', '.join(LABELS)}.")
        if key not in by_key:
            raise SsaError(f"{file}, line {number}: the corpus has no sentence with this key.")
        records.append(sources.on_text(by_key[key], *LABELS[label]))
    return records


def show(data: Path, file: Path) -> None:
    """Print each line of FILE with its sentence, to check or correct the labels."""
    signs = {polarities: label for label, polarities in LABELS.items()}
    for record in read_polarities(data, file):
        label = signs[tuple(opinion.polarity for opinion in record.opinions)]
        typer.echo(f"{key_of(record.text)}\t{label}\t{record.text}")


if __name__ == "__main__":
    typer.run(show)
