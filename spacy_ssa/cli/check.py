"""`spacy-ssa check`"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spacy_ssa.cli import annotation_flags as flags
from spacy_ssa.cli import layout_flags
from spacy_ssa.core.errors import SsaError, summarize
from spacy_ssa.core.opinion import ROLES

if TYPE_CHECKING:
    from spacy_ssa.datasets.checking import Findings
    from spacy_ssa.datasets.statistics import Statistics


def check(
    data: Annotated[
        list[Path],
        typer.Argument(help="A folder of train, dev and test; or the splits, training data first."),
    ],
    brief: Annotated[
        bool, typer.Option("--brief", help="One line for each kind of repair or problem.")
    ] = False,
    unrepaired: Annotated[
        bool, typer.Option("--unrepaired", help="Count the data as it stands, as papers do.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print everything as JSON.")] = False,
    source_format: flags.From = None,
    labels: flags.Labels = None,
    offsets: flags.Offsets = None,
    tokenized: flags.Tokenized = None,
    ignore_holders: flags.IgnoreHolders = False,
    encoding: layout_flags.Encoding = None,
    delimiter: layout_flags.Delimiter = None,
    header: layout_flags.Header = None,
) -> None:
    """List the problems, repairs and figures of annotated data. Problems give exit status 1."""
    from spacy_ssa.datasets.checking import check_splits
    from spacy_ssa.datasets.splits import sources_in

    layout = layout_flags.layout_of(encoding, delimiter, header)
    options = flags.read_options(
        labels, offsets, tokenized, ignore_holders, repair=not unrepaired, layout=layout
    )
    sources = [source for path in data for source in sources_in(path)]
    findings = check_splits({str(s.path): s.read(source_format, options) for s in sources})
    if as_json:
        typer.echo(json.dumps({"version": 1, **asdict(findings)}, indent=1))
    else:
        typer.echo("\n".join(_lists(findings, brief)))
        _print_table(findings.splits)
    if findings.problems:
        raise SsaError(
            f"{summarize(findings.problems)[0]}. Correct the problems, {len(findings.problems)} "
            "in all, and check again."
        )


def _lists(findings: "Findings", brief: bool) -> Iterator[str]:
    for title, items in (
        ("Problems", findings.problems),
        ("Warnings", findings.warnings),
        ("Repairs", findings.repairs),
    ):
        yield f"{title}: {len(items) or 'none'}"
        yield from (f"  {line}" for line in (summarize(items) if brief else items))
    if len(findings.splits) > 1:
        yield "Text shared between splits:" + ("" if findings.shared_text else " none")
    for shared in findings.shared_text:
        count = f"{len(shared.ids)} of {findings.splits[shared.split].records}"
        yield f"  {shared.split}: {count} records also in {shared.other}"
        yield from (f"    id {key}" for key in (() if brief else shared.ids))


def _print_table(splits: Mapping[str, "Statistics"]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    names: Sequence[str] = [Path(name).stem for name in splits]
    names = names if len(set(names)) == len(names) else [*splits]
    table = Table("", *(Column(name, justify="right", overflow="fold") for name in names), box=None)
    columns = [dict(_figures(split)) for split in splits.values()]
    for group, row in sorted(dict.fromkeys(k for c in columns for k in c), key=lambda k: k[0]):
        table.add_row(row, *(column.get((group, row), "-") for column in columns))
    Console(markup=False, emoji=False, highlight=False).print(table)


def _figures(split: "Statistics") -> Iterator[tuple[tuple[int, str], str]]:
    """Each row's group, name and figure. Groups keep together rows that only some splits have."""

    def share(count: int, total: int) -> str:
        return f"{count:,} ({count / (total or 1):.1%})"

    yield (0, "Records"), f"{split.records:,}"
    yield (0, "Records without opinion"), share(split.records_without_opinion, split.records)
    if split.partial_records:
        yield (0, "Records with partial labels"), share(split.partial_records, split.records)
    yield (0, "Tokens"), f"{split.tokens:,}"
    yield (0, "Opinions"), f"{split.opinions:,}"
    for role in ROLES:
        yield (0, f"{role.title()}s"), share(split.phrases[role], split.opinions)
        yield (3, f"Nested {role}s"), share(split.nested[role], split.phrases[role])
    for label, count in split.polarities.items():
        yield (1, f"Polarity {label}"), share(count, split.opinions)
    for label, count in split.intensities.items():
        yield (2, f"Intensity {label}"), share(count, split.opinions)
    if not split.partial_records:
        yield (4, "Transitions per token"), f"{split.transitions_per_token:.2f}"
    for encoding, sf1 in split.best_sf1.items():
        yield (5, f"Best SF1, {encoding}"), f"{100 * sf1:.2f}"
