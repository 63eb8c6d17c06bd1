"""`spacy-ssa report`, and the flags that `extract` shares with it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spacy_ssa.cli import layout_flags
from spacy_ssa.core.errors import SsaError

if TYPE_CHECKING:
    from spacy_ssa.analysis.facets import Facets


def _option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel="Report")


CategoryFile = Annotated[
    Path | None, _option("--categories", "FILE", "Your own themes, each with the words for it.")
]
SaveCategories = Annotated[
    Path | None,
    _option("--save-categories", "FILE", "Save the themes, to edit and give as --categories."),
]
SplitBy = Annotated[
    list[str] | None,
    _option("--split-by", "COLUMN", "Compare its values, such as products. Repeatable."),
]
Date = Annotated[
    str | None, _option("--date", "COLUMN", 'The dates. Found if obvious, and "" uses none.')
]
DateOrder = Annotated[
    str | None, _option("--date-order", "dmy|mdy", "Whether 03/04 is in April or in March.")
]
Rating = Annotated[
    str | None, _option("--rating", "COLUMN", 'The stars. Found if obvious, and "" uses none.')
]
Title = Annotated[
    str | None, _option("--title", "TEXT", "The heading. The file's name if left out.")
]


def facets_of(
    date: str | None, order: str | None, rating: str | None, split_by: list[str] | None
) -> "Facets":
    from spacy_ssa.analysis.dates import ORDERS
    from spacy_ssa.analysis.facets import Facets

    if (order := order and order.lower()) not in (None, *ORDERS):
        raise SsaError(f'--date-order: "{order}" is not an order. Give dmy or mdy.')
    return Facets(
        date=date, date_order=order, rating=rating, split_by=tuple(filter(None, split_by or ()))
    )


def report(
    results: Annotated[
        Path, typer.Argument(metavar="RESULTS", help="A file that `extract --output` wrote.")
    ],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FILE", help="A page (.html) or a workbook (.xlsx)."
        ),
    ],
    threshold: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="The lowest score to count: the saved one, or higher."),
    ] = None,
    categories: CategoryFile = None,
    split_by: SplitBy = None,
    title: Title = None,
    save_categories: SaveCategories = None,
    date: Date = None,
    date_order: DateOrder = None,
    rating: Rating = None,
    encoding: layout_flags.Encoding = None,
    delimiter: layout_flags.Delimiter = None,
    header: layout_flags.Header = None,
) -> None:
    """Make the report again from saved results."""
    from spacy_ssa.batch.reporting import Report, rebuild_report
    from spacy_ssa.cli.progress import Terminal

    page = Report(
        path=output,
        title=title or results.name,
        facets=facets_of(date, date_order, rating, split_by),
        categories=categories,
        save_categories=save_categories,
    )
    layout, terminal = layout_flags.layout_of(encoding, delimiter, header), Terminal(None)
    with terminal.watching(resumable=False):
        notes = rebuild_report(results, page, terminal.stage, threshold=threshold, layout=layout)
    for note in (*notes, *(f"Wrote {path}." for path in (output, save_categories) if path)):
        terminal.note(note)
