"""`spacy-ssa report`, and the flags that `extract` shares with it."""

from pathlib import Path
from typing import Annotated

import typer

_PANEL = "Report"

CategoryFile = Annotated[
    Path | None,
    typer.Option(
        "--categories",
        metavar="FILE",
        help="Your own categories, each with the words for it.",
        rich_help_panel=_PANEL,
    ),
]
SplitBy = Annotated[
    str | None,
    typer.Option(
        "--split-by",
        metavar="COLUMN",
        help="Compare the values of a column, such as product or month.",
        rich_help_panel=_PANEL,
    ),
]
Title = Annotated[
    str | None,
    typer.Option(
        "--title", help="The heading. The file's name if left out.", rich_help_panel=_PANEL
    ),
]


def report(
    results: Annotated[
        Path, typer.Argument(metavar="RESULTS", help="A file that `extract --output` wrote.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.html", help="The page.")],
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="The lowest score to count: the saved one, or higher."),
    ] = None,
    categories: CategoryFile = None,
    split_by: SplitBy = None,
    title: Title = None,
) -> None:
    """Make the report again from saved results."""
    from spacy_ssa.batch.reporting import Report, rebuild_report

    page = Report(path=output, title=title or results.name, categories=categories)
    rebuild_report(results, page, split_by=split_by, threshold=threshold)
    typer.echo(f"Wrote {output}.", err=True)
