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


def require_apart(outputs: Sequence[Path | None], inputs: Sequence[Path | None]) -> None:
    from spacy_ssa.formats.folders import resolve

    taken = [resolve(path).resolve() for path in inputs if path]
    for path in filter(None, outputs):
        if path.is_dir():
            raise SsaError(f"{path} is a folder. Give the name of a file to write.")
        if any(path.resolve().is_relative_to(other) for other in taken):
            raise SsaError(
                f"{path} would change another of this command's files or folders. "
                "Write it somewhere else."
            )
        taken.append(path.resolve())


def _check(path: Path, gold: Sequence[Record], predicted: Sequence[Record]) -> None:
    try:
        check_records(gold, predicted)
    except SsaError as error:
        raise SsaError(f"{path}: {error}") from None
