"""`spacy-ssa grid`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spacy_ssa.cli.fetch import AcceptLicence, licence_check
from spacy_ssa.core.errors import SsaError

if TYPE_CHECKING:
    from spacy_ssa.experiments.ensembles import Jury
    from spacy_ssa.experiments.plan import Plan
    from spacy_ssa.experiments.trials import Trial

_PAIRS = "Without a plan: every pair of corpus and config. Part several with spaces or commas"


def grid(
    plan: Annotated[
        Path | None, typer.Argument(metavar="[PLAN]", help="A TOML file of systems.")
    ] = None,
    only: Annotated[str, typer.Option(help="The systems or ensembles to run. Default: all.")] = "",
    corpora: Annotated[
        str, typer.Option(help="Names that fetch knows.", rich_help_panel=_PAIRS)
    ] = "",
    configs: Annotated[
        str, typer.Option(help="Names in configs/, or .cfg files.", rich_help_panel=_PAIRS)
    ] = "",
    settings: Annotated[
        str, typer.Option("--set", help="Overrides, as for train.", rich_help_panel=_PAIRS)
    ] = "",
    seeds: Annotated[str, typer.Option(help='As in "0 1 2". Default: 0, or the plan\'s.')] = "",
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder of the runs and the tables.")
    ] = Path("training/grid"),
    data: Annotated[Path, typer.Option(help="The folder of the corpora.")] = Path("data"),
    jobs: Annotated[
        int | None, typer.Option(min=1, help="How many train at once. Default: one for each core.")
    ] = None,
    dev_only: Annotated[
        bool, typer.Option("--dev-only", help="Leave the test splits alone.")
    ] = False,
    keep: Annotated[
        Path | None,
        typer.Option(help="Copy each corpus's test predictions here, from the run best on dev."),
    ] = None,
    accept_licence: AcceptLicence = False,
    gpu_id: Annotated[int, typer.Option(help="The GPU that all runs share, or -1.")] = -1,
) -> None:
    """Train and score a grid of corpora, configs and seeds. What is done is skipped."""
    from spacy_ssa.corpora.fetching import fetch_corpus

    if keep and dev_only:
        raise SsaError("--keep copies test predictions, and --dev-only makes none. Give one.")
    chosen = _plan(plan, _split(corpora), _split(configs), _split(seeds), settings)
    if names := _split(only):
        chosen = chosen.only(names)
    systems = chosen.systems
    if gpu_id >= 0:
        from spacy_ssa.pipeline.predictor import use_gpu

        use_gpu(gpu_id)
    for name in dict.fromkeys(name for system in systems for name in (system.train, *system.test)):
        fetch_corpus(name, data, accept=licence_check(accept_licence))

    from spacy_ssa.experiments.running import keep_best, run_trials
    from spacy_ssa.experiments.score_table import markdown, table_rows, write_tables
    from spacy_ssa.experiments.trials import Trial

    trials = [Trial(own, seed, data, output, gpu_id) for own in systems for seed in own.seeds]
    n_left = sum(not trial.is_trained for trial in trials)
    typer.echo(f"{n_left} of {len(trials)} runs are left to train. Each has a train.log.", err=True)
    failed: list[Trial] = []
    splits = ["dev"] if dev_only else ["dev", "test"]
    for trial, error in run_trials(trials, splits, jobs):
        typer.echo(f"{trial.folder}: {error or 'done.'}", err=True)
        failed += [trial] if error else []
    done: list[Trial | Jury] = [trial for trial in trials if trial not in failed]
    done += _juries(chosen, trials, failed, splits)
    if done:
        rows = table_rows(done, with_test=not dev_only)
        write_tables(rows, output)
        typer.echo(markdown(rows))
        typer.echo(f"The table is in {output}, as table.md, table.csv and table.tex.", err=True)
    if failed:
        raise SsaError(
            f"{len(failed)} of {len(trials)} runs failed. Mend that, and run this again."
        )
    if keep:
        keep_best(done, keep)


def _juries(
    plan: "Plan", trials: Sequence["Trial"], failed: Sequence["Trial"], splits: Sequence[str]
) -> Iterator["Jury"]:
    """Those that could vote. A vote among fewer runs than planned would be another system."""
    from spacy_ssa.experiments.ensembles import Jury

    for ensemble in plan.ensembles:
        members = tuple(trial for trial in trials if trial.name in ensemble.members)
        if any(trial in failed for trial in members):
            typer.echo(f"{ensemble.name} is left out, as a member failed.", err=True)
        elif len(members) < ensemble.fewest_runs:
            typer.echo(f"{ensemble.name} is left out, as it needs more --seeds.", err=True)
        else:
            jury = Jury(ensemble, members, members[0].data, members[0].root)
            jury.vote(splits)
            yield jury


def _plan(
    plan: Path | None, corpora: list[str], configs: list[str], seeds: list[str], settings: str
) -> "Plan":
    from spacy_ssa.experiments.plan import all_pairs, read_plan

    if not all(seed.isdecimal() for seed in seeds):
        raise SsaError(f'--seeds: "{" ".join(seeds)}" is not whole numbers. Write it as "0 1 2".')
    if any((corpora, configs, settings)) if plan else not (corpora and configs):
        raise SsaError("Give either a PLAN, or --corpora and --configs, which may have a --set.")
    whole = read_plan(plan) if plan else all_pairs(corpora, configs, settings)
    return whole.with_seeds(list(map(int, seeds))) if seeds else whole


def _split(names: str) -> list[str]:
    return list(dict.fromkeys(names.replace(",", " ").split()))
