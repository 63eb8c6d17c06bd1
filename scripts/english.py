"""The steps of the `bundle` workflow, which makes the English models inside the package."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import typer

from scripts.rawtext import as_typed, without_determiners
from spacy_ssa.core.offsets import shift
from spacy_ssa.core.record import Record
from spacy_ssa.datasets.annotations import read_annotations, write_annotations
from spacy_ssa.model.bundles import FOLDER, write_bundle
from spacy_ssa.pipeline.predictor import Predictor

N_RUN_ONS = 100

app = typer.Typer()


@app.command()
def mix(data: Path, hard_cases: Path, output: Path) -> None:
    """Write train.spacy, the smaller polish.spacy and dev.spacy from the corpora in DATA."""
    dmaste, opener, starter = _read(data, "train")
    hard = read_annotations(hard_cases).records
    # The two corpora that label holders count twice, the second time in another form.
    train = [*map(as_typed, (*dmaste, *opener)), *starter, *opener, *map(_unstopped, starter)]
    polish = [*map(as_typed, dmaste[::4]), *opener, *starter[::2], *hard, *hard]
    run_ons = list(_run_ons(starter))
    _write([*train, *run_ons], output / "train.spacy")
    _write([*polish, *map(_unstopped, hard), *run_ons[::2]], output / "polish.spacy")
    dmaste, opener, starter = _read(data, "dev")
    _write([*map(as_typed, (*dmaste, *opener)), *starter], output / "dev.spacy")


@app.command()
def pack(model: Path, name: str) -> None:
    """Put what MODEL has learned into the package, under NAME."""
    predictor = Predictor.load(model)
    network, folder = predictor.pipe.network, FOLDER / name
    write_bundle(network, folder, languages=[predictor.lang], threshold=predictor.threshold)


def _read(data: Path, split: str) -> list[Sequence[Record]]:
    names = ("dmaste", "opener_en", "starter")
    return [read_annotations(data / name / split).records for name in names]


def _write(records: Sequence[Record], path: Path) -> None:
    numbered = [replace(without_determiners(r), id=str(n)) for n, r in enumerate(records)]
    write_annotations(numbered, path, lang="en")


def _unstopped(record: Record) -> Record:
    ends = [
        o.phrase(role)[-1][1] for o in record.opinions for role in record.roles if o.phrase(role)
    ]
    text = record.text.rstrip(".!")
    return replace(record, text=text) if len(text) >= max(ends, default=0) else record


def _run_ons(records: Sequence[Record]) -> Iterator[Record]:
    """Facts and then an opinion with no full stop between, as in dictated or pasted text."""
    draw = random.Random(0)
    facts = [_unstopped(record).text for record in records if not record.opinions]
    for record in draw.sample([record for record in records if record.opinions], N_RUN_ONS):
        before = " ".join(draw.sample(facts, draw.randint(1, 4))) + " "
        move = partial(shift, by=len(before))
        opinions = tuple(opinion.map_phrases(move) for opinion in record.opinions)
        yield replace(record, text=before + record.text, opinions=opinions)


if __name__ == "__main__":
    app()
