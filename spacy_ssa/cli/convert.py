"""`spacy-ssa convert`"""

from pathlib import Path
from typing import Annotated

import typer

from spacy_ssa.cli import annotation_flags as flags
from spacy_ssa.cli import layout_flags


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
    source_format: flags.From = None,
    labels: flags.Labels = None,
    offsets: flags.Offsets = None,
    tokenized: flags.Tokenized = None,
    ignore_holders: flags.IgnoreHolders = False,
    encoding: layout_flags.Encoding = None,
    delimiter: layout_flags.Delimiter = None,
    header: layout_flags.Header = None,
) -> None:
    """Convert annotations to another format, and report each repair."""
    from spacy_ssa.datasets.annotations import write_annotations
    from spacy_ssa.datasets.splits import plan_conversion

    layout = layout_flags.layout_of(encoding, delimiter, header)
    options = flags.read_options(labels, offsets, tokenized, ignore_holders, layout=layout)
    for source, file in plan_conversion(path, output, to, syntax):
        found = source.read(source_format, options)
        losses = write_annotations(found.records, file, to, lang=lang or source.lang)
        flags.print_repairs(found.repairs + losses)
        n_opinions = sum(len(sentence.opinions) for sentence in found.records)
        typer.echo(f"{file}: {len(found.records):,} records, {n_opinions:,} opinions.")
