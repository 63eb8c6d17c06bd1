"""`spacy-ssa export`."""

from pathlib import Path
from typing import Annotated

import typer


def export(
    output: Annotated[Path, typer.Argument(metavar="DIR", help="The pipeline folder to write.")],
    model: Annotated[
        str | None, typer.Option(help="A saved or installed pipeline. Default: the bundled one.")
    ] = None,
    int8: Annotated[
        bool, typer.Option("--int8", help="Multiply in 8 bits: faster, and a little less exact.")
    ] = False,
) -> None:
    """Write a pipeline whose encoder runs on ONNX Runtime."""
    from spacy_ssa.export.exporting import export_pipeline

    export_pipeline(model, output, int8=int8)
    typer.echo(f"Saved {output}. Use it with spacy.load or with --model.")
