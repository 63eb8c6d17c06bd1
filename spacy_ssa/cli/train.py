"""`spacy-ssa train`."""

import gc
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spacy_ssa.cli import annotation_flags as flags
from spacy_ssa.cli import layout_flags
from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Record

if TYPE_CHECKING:
    from spacy_ssa.training.loop import Run

_START = "Where to start (default: the bundled model for the language)"
_COLUMNS = ("SF1", "NSF1", "Holder", "Target", "Expression", "Targeted", "UF1", "LF1")


def train(
    data: Annotated[
        Path, typer.Argument(help="Annotations in any known format, or a folder of splits.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The pipeline folder to write.")],
    dev: Annotated[
        Path | None, typer.Option(help="Annotations to score on. Default: 15% of the documents.")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(help="A trained pipeline or a bundled model.", rich_help_panel=_START),
    ] = None,
    encoder: Annotated[
        str | None,
        typer.Option(help="A bare Hugging Face encoder: a name or folder.", rich_help_panel=_START),
    ] = None,
    parser: Annotated[
        str | None,
        typer.Option(help="perin or pointer, on top of the encoder.", rich_help_panel=_START),
    ] = None,
    config: Annotated[
        Path | None, typer.Option(help="A spaCy training config.", rich_help_panel=_START)
    ] = None,
    lang: Annotated[
        str | None,
        typer.Option(help="The language's code. Other than en, it starts from multilingual."),
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=0, help="Default: 12, or the config's.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Default: 0, or the config's.")] = None,
    score_from: Annotated[
        int, typer.Option(min=1, help="The first epoch to score on dev. The last always is.")
    ] = 1,
    average_from: Annotated[
        int | None,
        typer.Option(min=1, help="Also try the mean of the weights from this epoch to the last."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="NAME=VALUE",
            help="Override settings of the config. Repeat it, or part them with ;.",
        ),
    ] = None,
    restart: Annotated[
        bool, typer.Option("--restart", help="Discard the checkpoint of an unfinished run.")
    ] = False,
    gpu_id: Annotated[int, typer.Option(help="The GPU to train on, or -1 for the CPU.")] = -1,
    format: flags.From = None,
    labels: flags.Labels = None,
    offsets: flags.Offsets = None,
    tokenized: flags.Tokenized = None,
    ignore_holders: flags.IgnoreHolders = False,
    encoding: layout_flags.Encoding = None,
    delimiter: layout_flags.Delimiter = None,
    header: layout_flags.Header = None,
) -> None:
    """Train a model on your own annotations. After a kill, the same command goes on."""
    from spacy_ssa.datasets.splits import sources_in

    # A large corpus is millions of lasting objects, which the collector would walk again and again.
    gc.set_threshold(50_000, 20, 100)
    overrides = _overrides(settings or (), epochs, seed)
    layout = layout_flags.layout_of(encoding, delimiter, header)
    options = flags.read_options(labels, offsets, tokenized, ignore_holders, layout=layout)
    given = {source.split or "train": source for source in sources_in(data)}
    if dev:
        given.pop("dev", None)
        given |= {s.split or "dev": s for s in sources_in(dev) if s.split in (None, "dev")}
    if "train" not in given or (dev and "dev" not in given):
        raise SsaError(f"{dev or data} lacks the split that is needed. Give the file itself.")
    sources = [given[split] for split in ("train", "dev") if split in given]
    readings = [source.read(format, options) for source in sources]
    flags.print_repairs(repair for own in readings for repair in own.repairs)

    from spacy_ssa.analysis.language import main_language
    from spacy_ssa.datasets.spacy_files import language_of
    from spacy_ssa.doc.records import tokenizing
    from spacy_ssa.model.bundle_names import is_default
    from spacy_ssa.pipeline.predictor import use_gpu
    from spacy_ssa.training.holdout import split_by_document
    from spacy_ssa.training.loop import Run
    from spacy_ssa.training.recipe import Recipe

    use_gpu(gpu_id)
    known = language_of(sources[0].path) if sources[0].path.suffix == ".spacy" else sources[0].lang
    lang = lang or (None if known == "xx" else known)
    if not (lang or encoder or config) and is_default(model):
        found = main_language([record.text for record in readings[0].records])
        if (lang := tokenizing(found).lang) != "en":
            typer.echo(f'The texts are in "{found}", so training starts from multilingual.')
    recipe = Recipe(
        model=model, encoder=encoder, config=config, parser=parser, lang=lang, settings=overrides
    )
    splits = [own.records for own in readings]
    own, held_out = splits if len(splits) == 2 else split_by_document(splits[0], seed or 0)
    typer.echo(f"Training on {_size(own)}, and scoring on {_size(held_out)}.")
    run = Run(recipe, own, held_out, output, restart=restart, file=str(data))
    flags.print_repairs(run.repairs)
    if ignored := run.ignored_settings:
        typer.echo(
            f"Note: this command runs {run.settings['max_epochs']} whole epochs, and ignores "
            f"{' and '.join(ignored)}. Give --epochs, or use `spacy train`, which heeds them.",
            err=True,
        )
    _show_training(run, score_from, average_from)
    _show_outcome(run, output)


def _overrides(pairs: Sequence[str], epochs: int | None, seed: int | None) -> dict[str, Any]:
    given = {"training.max_epochs": epochs, "training.seed": seed}
    overrides: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    for pair in filter(None, map(str.strip, ";".join(pairs).split(";"))):
        name, equals, value = map(str.strip, pair.partition("="))
        if not equals or "." not in name:
            raise SsaError(f'--set: "{pair}" is not NAME=VALUE. Write it as in training.dropout=0.')
        try:
            overrides[name] = json.loads(value)
        except ValueError:
            overrides[name] = value
    return overrides


def _size(records: Sequence[Record]) -> str:
    return f"{len(records):,} texts with {sum(len(r.opinions) for r in records):,} opinions"


def _show_training(run: "Run", score_from: int, average_from: int | None) -> None:
    from dataclasses import astuple

    from rich.console import Console
    from rich.progress import Progress

    from spacy_ssa.metrics.scores import headline
    from spacy_ssa.training.loop import Average, Epoch, Step

    if run.checkpoint.last.exists():
        typer.echo(f"Going on from the checkpoint in {run.checkpoint.folder}.")
    console = Console(highlight=False, markup=False, soft_wrap=True)
    measure = headline(run.dev)
    columns = _COLUMNS if measure == "SF1" else (measure,)
    console.print("Epoch    Loss" + "".join(f"  {name:>5}" for name in columns) + "  Threshold")
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Training", total=None)
        for event in run.steps(score_from, average_from):
            if isinstance(event, Step):
                bar.update(task, completed=event.done, total=event.total)
                continue
            line = " Mean".ljust(13)
            if not isinstance(event, Average):
                line = f"{event.number:5} {event.loss:7.3f}"
            if isinstance(event, Epoch | Average):
                scores = zip(columns, astuple(event.scores), strict=False)
                line += "".join(f"  {100 * f1:{max(len(name), 5)}.1f}" for name, (*_, f1) in scores)
                line += f"{event.threshold:11.2f}" + "  best so far" * event.is_best
            console.print(line)


def _show_outcome(run: "Run", output: Path) -> None:
    from spacy_ssa.metrics.bootstrap import compare, interval
    from spacy_ssa.metrics.scores import evaluate, headline
    from spacy_ssa.pipeline.predictor import Predictor

    saved = Predictor.load(output.resolve())
    after = saved.predict(run.dev)
    typer.echo(f"\n{headline(run.dev)} on the dev texts, with its 95% interval:")
    for name, predicted in (("Before", run.before), ("After", after)):
        if predicted is None:
            typer.echo(f"  {name:7}untrained")
            continue
        low, high = interval(run.dev, predicted)
        sf1 = evaluate(run.dev, predicted).sf1.f1
        typer.echo(f"  {name:7}{100 * sf1:5.1f}  ({100 * low:.1f} to {100 * high:.1f})")
    if run.before is not None:
        change = compare(run.dev, [after], [run.before], resamples=10_000)
        low, high = change.interval
        typer.echo(
            f"  Change {100 * change.difference:+5.1f}  ({100 * low:+.1f} to {100 * high:+.1f})"
        )
        if high < 0:
            typer.echo("Warning: the model got worse. `spacy-ssa check` may find why.", err=True)
    scores = evaluate(run.dev, after)
    if headline(run.dev) == "SF1" and scores.sf1.f1 < scores.nsf1.f1 * 0.7:
        typer.echo(
            f"Warning: the model finds the phrases (NSF1 {100 * scores.nsf1.f1:.1f}), but mistakes "
            "their labels. Give more examples of each label, or more --epochs.",
            err=True,
        )
    if not any(record.opinions for record in after):
        typer.echo("Warning: the model finds nothing. Give more examples or --epochs.", err=True)
    typer.echo(
        "The epoch and the threshold were chosen on these texts, so new ones may score lower.\n"
        f"Saved {output}, with the threshold {saved.threshold:.2f}."
    )
