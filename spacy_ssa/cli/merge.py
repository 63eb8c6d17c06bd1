"""`spacy-ssa merge`."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_ssa.cli.annotation_flags import print_repairs
from spacy_ssa.core.errors import SsaError


def merge(
    predictions: Annotated[
        list[Path],
        typer.Argument(
            metavar="PREDICTIONS...", help="Files with the same ids, or folders of them."
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The SemEval JSON to write.")
    ],
    votes: Annotated[
        int | None,
        typer.Option(min=1, help="How many files must have an opinion. Default: more than half."),
    ] = None,
) -> None:
    """Combine the predictions of several seeds or families by vote."""
    from spacy_ssa.datasets.annotations import read_annotations
    from spacy_ssa.formats.corpora import semeval
    from spacy_ssa.formats.folders import files_in
    from spacy_ssa.formats.options import ReadOptions
    from spacy_ssa.formats.outputs import check_outputs
    from spacy_ssa.metrics import voting

    files = [file for path in predictions for file in (files_in(path) if path.is_dir() else [path])]
    if len(files) < max(2, votes or 0):
        raise SsaError(f"This vote needs at least {max(2, votes or 0)} files. Give more.")
    check_outputs([output], predictions)
    readings = [read_annotations(file, None, ReadOptions(tokenized=False)) for file in files]
    print_repairs(repair for reading in readings for repair in reading.repairs)
    texts: dict[str, str] = {}
    wanted = sorted(record.id for record in readings[0].records)
    for file, reading in zip(files, readings, strict=True):
        ids = sorted(record.id for record in reading.records)
        known = (r for r in reading.records if r.text)
        if ids != wanted or any(texts.setdefault(r.id, r.text) != r.text for r in known):
            raise SsaError(
                f"{file} has other ids or texts than the files before it. "
                "Merge only predictions on the same data."
            )
    merged = voting.merge([own.records for own in readings], votes)
    semeval.write(merged, output, with_text=bool(texts))
    typer.echo(f"Wrote {sum(len(record.opinions) for record in merged):,} opinions to {output}.")
