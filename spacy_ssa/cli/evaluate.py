"""`spacy-ssa evaluate`."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from spacy_ssa.cli import annotation_flags as flags
from spacy_ssa.cli import layout_flags
from spacy_ssa.cli.scoring import AsJson, Gold, Official, read_gold, read_predictions
from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.opinion import ALL_ROLES
from spacy_ssa.core.record import Reading, Record

if TYPE_CHECKING:
    from spacy_ssa.metrics.scores import PRF, Scores
    from spacy_ssa.metrics.thresholds import CurvePoint

_TITLES = {
    "sf1": "SF1",
    "nsf1": "NSF1",
    "holder": "Holder",
    "target": "Target",
    "expression": "Expression",
    "targeted": "Targeted",
    "uf1": "UF1",
    "lf1": "LF1",
    "triplet": "Triplet",
}
_HEADINGS = f"{'Precision':>11}{'Recall':>11}{'F1':>11}"


def evaluate(
    gold: Gold,
    predictions: Annotated[
        Path | None,
        typer.Argument(
            metavar="[PREDICTIONS]",
            help="Predictions with the gold's ids. If left out, a model predicts.",
        ),
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="A saved or installed pipeline. Default: a bundled one.")
    ] = None,
    official: Official = False,
    as_json: AsJson = False,
    threshold: Annotated[
        float | None, typer.Option(help="The lowest score to keep. Default: the model's own.")
    ] = None,
    curve: Annotated[
        bool, typer.Option("--curve", help="Also give precision and recall by threshold.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option(help="Write the predictions here, as SemEval JSON.")
    ] = None,
    no_text: Annotated[
        bool, typer.Option("--no-text", help="Give --output ids and offsets only.")
    ] = False,
    errors: Annotated[
        Path | None, typer.Option(help="Write an HTML page of the mistakes, grouped by kind.")
    ] = None,
    syntax: Annotated[
        Path | None, typer.Option(help="A CoNLL-U file with the gold's lemmas, tags and syntax.")
    ] = None,
    encoding: Annotated[
        str, typer.Option(help="The arcs that UF1 and LF1 count: head_first, head_final or syntax.")
    ] = "head_first",
    format: flags.From = None,
    labels: flags.Labels = None,
    offsets: flags.Offsets = None,
    tokenized: flags.Tokenized = None,
    ignore_holders: flags.IgnoreHolders = False,
    file_encoding: layout_flags.FileEncoding = None,
    delimiter: layout_flags.Delimiter = None,
    header: layout_flags.Header = None,
) -> None:
    """Score a file of predictions, or a model, against gold opinions."""
    from spacy_ssa.corpora.fetching import syntax_file
    from spacy_ssa.formats.corpora import conllu, semeval
    from spacy_ssa.formats.labels import merge_labels
    from spacy_ssa.formats.outputs import check_outputs
    from spacy_ssa.graphs.dependency import check_encoding
    from spacy_ssa.metrics import bootstrap, mistakes, scores, thresholds

    if predictions and model:
        raise SsaError("Both PREDICTIONS and --model say what to score. Give one of them.")
    if no_text and not output:
        raise SsaError("--no-text changes what --output writes. Give --output FILE too.")
    if threshold is not None and not 0 <= threshold <= 1:
        raise SsaError(f"--threshold: {threshold} is not a score. Give a number from 0 to 1.")
    check_encoding(encoding)
    if encoding == "syntax":
        syntax = syntax or syntax_file(gold.parent, gold.stem)
    check_outputs([output, errors], [gold, predictions, syntax])
    layout = layout_flags.layout_of(file_encoding, delimiter, header)
    options = flags.read_options(
        labels, offsets, tokenized, ignore_holders, repair=not official, layout=layout
    )
    mode = {"official": official, "ignore_holders": ignore_holders}

    wanted = read_gold(gold, format, options)
    if syntax:
        joined = conllu.add_analyses(wanted, syntax)
        flags.print_repairs(joined.repairs)
        wanted = joined.records

    if predictions:
        candidates = read_predictions(predictions, wanted, options)
        if curve or threshold is not None:
            _check_scored(candidates, predictions)
    else:
        candidates, threshold = _run_model(wanted, model, threshold, keep_all=curve)
        if labels:
            candidates = merge_labels([("", Reading(tuple(candidates)))], options)[0].records
    found = thresholds.above(candidates, threshold or 0)
    if output:
        by_id = {record.id: record.opinions for record in found}
        records = [replace(s, opinions=by_id[s.id], roles=ALL_ROLES) for s in wanted]
        semeval.write(records, output, with_text=not no_text)
    if errors:
        from spacy_ssa.views.errors_page import write_mistakes

        title = f"Mistakes on {gold.name}"
        write_mistakes(mistakes.find_mistakes(wanted, found, **mode), errors, title=title)

    result = scores.evaluate(wanted, found, encoding=encoding, **mode)
    points = thresholds.threshold_curve(wanted, candidates, **mode) if curve else []
    if as_json:
        extra = {"curve": [asdict(point) for point in points]} if curve else {}
        typer.echo(json.dumps(asdict(result) | extra, indent=2))
        return
    with_holders = not ignore_holders and (official or any("holder" in s.roles for s in wanted))
    name = scores.headline(wanted)
    _print_scores(result, with_holders, name)
    low, high = bootstrap.interval(wanted, found, **mode)
    typer.echo(
        f"\nRecords: {len(wanted)}. Opinions: {sum(len(s.opinions) for s in wanted)} gold, "
        f"{sum(len(s.opinions) for s in found)} predicted. "
        f"95% interval of {name}: {100 * low:.2f} to {100 * high:.2f}."
    )
    if curve:
        _print_curve(points)


def _run_model(
    gold: Sequence[Record], model: str | None, threshold: float | None, *, keep_all: bool
) -> tuple[Sequence[Record], float]:
    """The predictions and the threshold in force. `keep_all` includes opinions below it."""
    from spacy_ssa.analysis.language import main_language
    from spacy_ssa.model.bundle_names import for_command, is_default
    from spacy_ssa.pipeline.predictor import Predictor

    lang = main_language([record.text for record in gold])
    if is_default(model) and lang != "en":
        typer.echo(f'The texts are in "{lang}", so the multilingual model reads them.', err=True)
        model = for_command(model, lang)
    predictor = Predictor.load(model, threshold)
    threshold = predictor.threshold
    if keep_all:
        predictor.pipe.threshold = 0.0
    return predictor.predict([replace(r, opinions=()) for r in gold], lang), threshold


def _check_scored(predicted: Sequence[Record], path: Path) -> None:
    scores = {opinion.score for record in predicted for opinion in record.opinions}
    if scores == {None}:
        raise SsaError(
            f"{path} has no scores, which --threshold and --curve need. "
            'Give each opinion a "Score" from 0 to 1, or evaluate with --model.'
        )


def _print_scores(scores: "Scores", with_holders: bool, headline: str) -> None:
    typer.echo(f"{'':10}{_HEADINGS}")
    titles = {
        "SF1": _TITLES,
        "Targeted F1": {"targeted": "Targeted", "target": "Target"},
        "Accuracy": {"sf1": "Text"},
    }.get(headline, _TITLES | {"sf1": "Labelled"})
    for name, title in titles.items():
        is_scored = with_holders or name != "holder"
        typer.echo(f"{title:10}{_cells(getattr(scores, name)) if is_scored else '  not scored'}")


def _print_curve(points: Sequence["CurvePoint"]) -> None:
    typer.echo(f"\n{'Threshold':10}{_HEADINGS}{'Opinions':>11}")
    for point in points[:-1:5]:
        typer.echo(f"{point.threshold:<10.2f}{_cells(point.sf1)}{point.n_kept:11}")


def _cells(prf: "PRF") -> str:
    return "".join(f"{100 * value:11.2f}" for value in (prf.precision, prf.recall, prf.f1))
