"""`spacy-ssa compare`."""

import json
from dataclasses import asdict
from pathlib import Path
from statistics import mean, stdev
from typing import TYPE_CHECKING, Annotated

import typer

from spacy_ssa.cli import annotation_flags as flags
from spacy_ssa.cli import layout_flags
from spacy_ssa.cli.scoring import AsJson, Gold, Official, read_gold, read_predictions

if TYPE_CHECKING:
    from spacy_ssa.metrics.bootstrap import Comparison

_SYSTEM = "A system's predictions: a file, or a folder with a file for each run."


def compare(
    gold: Gold,
    a: Annotated[Path, typer.Argument(metavar="A", help=_SYSTEM)],
    b: Annotated[Path, typer.Argument(metavar="B", help=_SYSTEM)],
    official: Official = False,
    as_json: AsJson = False,
    resamples: Annotated[
        int, typer.Option(min=100, max=1_000_000, help="How many test sets to draw.")
    ] = 100_000,
    seed: Annotated[int, typer.Option(min=0, help="The seed of the draws.")] = 0,
    format: flags.From = None,
    labels: flags.Labels = None,
    offsets: flags.Offsets = None,
    tokenized: flags.Tokenized = None,
    ignore_holders: flags.IgnoreHolders = False,
    encoding: layout_flags.Encoding = None,
    delimiter: layout_flags.Delimiter = None,
    header: layout_flags.Header = None,
) -> None:
    """Test whether one system's SF1 is significantly better than another's."""
    from spacy_ssa.formats.folders import files_in
    from spacy_ssa.metrics import bootstrap
    from spacy_ssa.metrics.scores import headline

    layout = layout_flags.layout_of(encoding, delimiter, header)
    options = flags.read_options(
        labels, offsets, tokenized, ignore_holders, repair=not official, layout=layout
    )
    wanted = read_gold(gold, format, options)
    runs_a, runs_b = (
        [read_predictions(file, wanted, options) for file in files]
        for files in (files_in(path) if path.is_dir() else [path] for path in (a, b))
    )
    result = bootstrap.compare(
        wanted,
        runs_a,
        runs_b,
        official=official,
        ignore_holders=ignore_holders,
        resamples=resamples,
        seed=seed,
    )
    typer.echo(
        json.dumps(asdict(result), indent=2)
        if as_json
        else _describe(result, a, b, headline(wanted))
    )


def _describe(result: "Comparison", a: Path, b: Path, measure: str) -> str:
    lines = []
    for name, path, runs in (("A", a, result.sf1_a), ("B", b, result.sf1_b)):
        spread = f" (sd {100 * stdev(runs):.2f}, {len(runs)} runs)" if len(runs) > 1 else ""
        lines.append(f"{name}: {measure} {100 * mean(runs):.2f}{spread}  {path}")
    low, high = result.interval
    lines.append(
        f"A - B: {100 * result.difference:+.2f}, 95% interval {100 * low:+.2f} to "
        f"{100 * high:+.2f}, p = {result.p:.2g}"
    )
    leader = "A" if result.difference > 0 else "B"
    if result.n_pairs > 1 and result.difference:
        lines.append(
            f"{leader} wins {result.pairs_won} of {result.n_pairs} pairs of runs, "
            f"and needs {result.pairs_needed}."
        )
    verdict = f"{leader} is" if result.significant else "Neither is"
    return "\n".join([*lines, f"{verdict} significantly better."])
