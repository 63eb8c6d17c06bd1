"""`spacy-ssa convert`"""

from pathlib import Path
from typing import Annotated

import typer

from spacy_ssa.cli import reading


def convert(
    path: Annotated[
        Path,
        typer.Argument(metavar="IN", help="A file, a folder of files, or a folder of splits."),
    ],
    output: Annotated[
        Path, typer.Argument(metavar="OUT", help="A file, or a folder for the splits.")
    ],
    to: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help="semeval, predictions (SemEval without text), conllu, mrp, spacy, sheet or "
            "label-studio. By default, the one that OUT's suffix names.",
        ),
    ] = None,
    lang: Annotated[
        str | None,
        typer.Option(help="The language of a .spacy file. By default a fetched corpus's, or xx."),
    ] = None,
    syntax: Annotated[
        Path | None,
        typer.Option(metavar="CONLLU", help="Take lemmas, tags and syntax from this file."),
    ] = None,
    source_format: reading.From = None,
    labels: reading.Labels = None,
    offsets: reading.Offsets = None,
    tokenized: reading.Tokenized = None,
    ignore_holders: reading.IgnoreHolders = False,
) -> None:
    """Convert annotations to another format, and report each repair."""
    from spacy_ssa.pipeline.annotations import write_annotations
    from spacy_ssa.pipeline.conversion import plan_conversion

    options = reading.read_options(labels, offsets, tokenized, ignore_holders)
    for source, file in plan_conversion(path, output, to, syntax):
        found = source.read(source_format, options)
        losses = write_annotations(found.sentences, file, to, lang=lang or source.lang)
        reading.print_repairs(found.repairs + losses)
        n_opinions = sum(len(sentence.opinions) for sentence in found.sentences)
        typer.echo(f"{file}: {len(found.sentences):,} records, {n_opinions:,} opinions.")
