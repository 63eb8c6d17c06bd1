"""The flags of every command that reads annotations, and the printing of repairs."""

from collections.abc import Iterable, Sequence
from typing import Annotated, cast, get_args

import typer

from spacy_ssa.core.errors import Repair, SsaError, summarize
from spacy_ssa.formats.options import FOUND, Layout, OffsetUnit, ReadOptions

_PANEL = "Reading annotations"

From = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="FORMAT",
        help="semeval, conllu, mrp, spacy, sheet, results, label-studio, prodigy, doccano, brat, "
        "aste, dmaste, absa-xml, apc, acos or asqp. Detected if left out.",
        rich_help_panel=_PANEL,
    ),
]
Labels = Annotated[
    list[str] | None,
    typer.Option(
        "--label",
        metavar="NAME=LABEL",
        help="Read your label NAME as a polarity, an intensity, holder, target, expression or "
        "ignore. Repeat it for each name.",
        rich_help_panel=_PANEL,
    ),
]
Offsets = Annotated[
    str | None,
    typer.Option(
        "--offsets",
        metavar="characters|utf16",
        help="What an annotation tool's offsets count. They differ after an emoji.",
        rich_help_panel=_PANEL,
    ),
]
Tokenized = Annotated[
    bool | None,
    typer.Option(
        "--tokenized/--raw",
        help="Whether SemEval records are single sentences with a space between tokens. "
        "Detected if left out.",
        show_default=False,
        rich_help_panel=_PANEL,
    ),
]
IgnoreHolders = Annotated[
    bool,
    typer.Option(
        "--ignore-holders",
        help="Holders were not labelled, so a missing one does not mean that there is none.",
        rich_help_panel=_PANEL,
    ),
]


def read_options(
    labels: Sequence[str] | None = None,
    offsets: str | None = None,
    tokenized: bool | None = None,
    ignore_holders: bool = False,
    *,
    repair: bool = True,
    layout: Layout = FOUND,
) -> ReadOptions:
    unit = offsets and offsets.lower().replace("-", "")
    if unit not in (None, *get_args(OffsetUnit)):
        raise SsaError(f'--offsets: "{offsets}" is not a unit. Give "characters" or "utf16".')
    return ReadOptions(
        labels=_label_map(labels or ()),
        offsets=cast(OffsetUnit | None, unit),
        tokenized=tokenized,
        holders=not ignore_holders,
        repair=repair,
        layout=layout,
    )


def print_repairs(repairs: Iterable[Repair]) -> None:
    """A line for each kind of repair, on standard error so that a command's result stays clean."""
    repairs = list(repairs)
    lines = summarize(repairs)
    for line in lines:
        typer.echo(f"Note: {line}", err=True)
    if len(repairs) > len(lines):
        typer.echo("`spacy-ssa check` lists every repair to a file that is read.", err=True)


def _label_map(pairs: Sequence[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for pair in pairs:
        name, _, label = (part.strip() for part in pair.rpartition("="))
        if not name or not label:
            raise SsaError(f'--label: "{pair}" is not NAME=LABEL. Write it as in Aspect=target.')
        if names.setdefault(name, label) != label:
            raise SsaError(f'--label: "{name}" is both "{names[name]}" and "{label}". Keep one.')
    return names
