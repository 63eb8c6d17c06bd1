"""The arguments that `evaluate`, `compare` and `merge` share, and the files that they name."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from spacy_ssa.cli.annotation_flags import print_repairs
from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Record
from spacy_ssa.formats.options import FOUND, ReadOptions
from spacy_ssa.metrics.pairing import check_records

Gold = Annotated[
    Path, typer.Argument(metavar="GOLD", help="The right answers, in any annotation format.")
]
Official = Annotated[
    bool,
    typer.Option(
        "--official", help="Score as SemEval-2022 does, with its oddities, on unrepaired files."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, with scores from 0 to 1.")]


def read_gold(path: Path, format: str | None, options: ReadOptions) -> Sequence[Record]:
    from spacy_ssa.datasets.annotations import read_annotations

    reading = read_annotations(path, format, options)
    print_repairs(reading.repairs)
    gold = reading.records
    _check(path, gold, gold)
    if not any(record.opinions for record in gold):
        typer.echo(f"Note: {path} holds no opinions, so every score is 0.", err=True)
    elif not options.repair and all(record.tokens is None for record in gold):
        typer.echo(
            f"Note: {path} does not look tokenized, and --official misreads a phrase that does "
            "not stand between spaces. Leave it out to score raw text.",
            err=True,
        )
    return gold


def read_predictions(path: Path, gold: Sequence[Record], options: ReadOptions) -> Sequence[Record]:
    from spacy_ssa.datasets.annotations import read_annotations

    # Only the gold's tokens count, so nothing is snapped to the predictions' own.
    reading = read_annotations(path, None, replace(options, tokenized=False, layout=FOUND))
    print_repairs(reading.repairs)
    _check(path, gold, reading.records)
    return reading.records


def _check(path: Path, gold: Sequence[Record], predicted: Sequence[Record]) -> None:
    try:
        check_records(gold, predicted)
    except SsaError as error:
        raise SsaError(f"{path}: {error}") from None
