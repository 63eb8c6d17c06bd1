"""`spacy-ssa extract`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from spacy_ssa.batch.limits import MAX_LENGTH
from spacy_ssa.cli import layout_flags
from spacy_ssa.cli import report as report_flags
from spacy_ssa.core.errors import SsaError

_READING, _RUNNING = "Reading", "Running"

Model = Annotated[
    str | None,
    typer.Option(help="fast, accurate, multilingual, pointer, or a saved or installed pipeline."),
]
Threshold = Annotated[
    float | None,
    typer.Option(min=0, max=1, help="The lowest score to keep. The model's if left out."),
]


def extract(
    input: Annotated[
        Path,
        typer.Argument(
            metavar="INPUT",
            allow_dash=True,
            help="A CSV, TSV, Excel, JSON Lines, Parquet or text file, or - for standard input.",
        ),
    ] = Path("-"),
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            allow_dash=True,
            help="Save results as .xlsx, .csv, .tsv, .jsonl or .parquet. - prints JSON Lines.",
        ),
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.html", help="Write a report of complaints and praise, as a page or .xlsx."
        ),
    ] = None,
    model: Model = None,
    threshold: Threshold = None,
    lang: Annotated[
        str | None,
        typer.Option(
            metavar="CODE",
            help="The language of all the texts, or mixed to read even a few foreign rows.",
        ),
    ] = None,
    text: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="The texts; repeat it for more. Found if it is obvious.",
            rich_help_panel=_READING,
        ),
    ] = None,
    id: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help='The ids. "id" if there is one, or else rows are numbered.',
            rich_help_panel=_READING,
        ),
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help='A column to keep; repeat it for more. All if left out, and "" keeps none.',
            rich_help_panel=_READING,
        ),
    ] = None,
    sheet: Annotated[
        str | None, typer.Option(help="The sheet of a workbook.", rich_help_panel=_READING)
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="FORMAT",
            help="csv, tsv, xlsx, jsonl, parquet or text. Detected if left out.",
            rich_help_panel=_READING,
        ),
    ] = None,
    sample: Annotated[
        int | None,
        typer.Option(min=1, help="Try this many rows, from all over.", rich_help_panel=_RUNNING),
    ] = None,
    max_length: Annotated[
        int,
        typer.Option(
            min=1, help="Report texts with more characters, and go on.", rich_help_panel=_RUNNING
        ),
    ] = MAX_LENGTH,
    workers: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="Processes, each with its own model. For a large input, one a core if left out.",
            rich_help_panel=_RUNNING,
        ),
    ] = None,
    restart: Annotated[
        bool,
        typer.Option(
            "--restart", help="Discard an unfinished run's progress.", rich_help_panel=_RUNNING
        ),
    ] = False,
    about: Annotated[
        list[str] | None,
        typer.Option(metavar="THING", help="Keep only the opinions on this. Repeat it for more."),
    ] = None,
    categories: report_flags.CategoryFile = None,
    split_by: report_flags.SplitBy = None,
    title: report_flags.Title = None,
    save_categories: report_flags.SaveCategories = None,
    date: report_flags.Date = None,
    date_order: report_flags.DateOrder = None,
    rating: report_flags.Rating = None,
    encoding: layout_flags.Encoding = None,
    delimiter: layout_flags.Delimiter = None,
    header: layout_flags.Header = None,
) -> None:
    """Find the opinions in a file of texts. Without an output or a report, print them."""
    from spacy_ssa.batch.columns import ColumnChoice
    from spacy_ssa.batch.extract import Job, run_extraction
    from spacy_ssa.batch.language import MIXED, read_lang
    from spacy_ssa.batch.models import ModelChoice
    from spacy_ssa.batch.reporting import Report
    from spacy_ssa.batch.source import STDIN, Input
    from spacy_ssa.cli.progress import Terminal, as_json, as_text

    if input == STDIN and sys.stdin.isatty():
        raise SsaError("There is nothing to read. Name a file, or pipe texts into the command.")
    if not report and any((categories, split_by, title, save_categories, date, date_order, rating)):
        raise SsaError("The options under Report in --help shape a report. Add --report F.html.")
    facets = report_flags.facets_of(date, date_order, rating, split_by)
    if output == Path("-"):
        output, terminal = None, Terminal(as_json)
    else:
        terminal = Terminal(None if output or report else as_text)
    heading = title or ("Reviews" if input == STDIN else input.name)
    code = None if lang is None else read_lang(lang)
    job = Job(
        input=Input(
            path=input,
            format=format,
            sheet=sheet,
            layout=layout_flags.layout_of(encoding, delimiter, header),
            columns=ColumnChoice(texts=text or (), id=id, keep=keep, for_report=facets.names),
            sample=sample,
            max_length=max_length,
            lang=None if code == MIXED else code,
        ),
        model=ModelChoice.of(model, threshold),
        output=output,
        report=Report(
            path=report,
            title=heading,
            facets=facets,
            categories=categories,
            save_categories=save_categories,
        )
        if report
        else None,
        about=about or (),
        is_mixed=code == MIXED,
        workers=workers,
        restart=restart,
    )
    with terminal.watching(resumable=bool(output or report)):
        totals = run_extraction(job, terminal)
    terminal.conclude(totals, [path for path in (output, report, save_categories) if path])
