"""`spacy-ssa convert`"""

from pathlib import Path
from typing import Annotated

import typer

from spacy_ssa.cli import reading


def convert(
    source: Annotated[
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
    from spacy_ssa.pipeline.conversion import plan_conversions

    options = reading.read_options(labels, offsets, tokenized, ignore_holders)
    for step in plan_conversions(source, output, to, lang=lang, syntax=syntax):
        result = step.run(source_format, options)
        reading.print_repairs(result.repairs)
        n_opinions = sum(len(sentence.opinions) for sentence in result.sentences)
        typer.echo(f"{step.output}: {len(result.sentences):,} records, {n_opinions:,} opinions.")
