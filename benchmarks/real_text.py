"""How models do on text that people wrote and labelled. docs/model-card.md gives the method.

python -m benchmarks.real_text data/real perin pointer accurate
"""

import csv
import json
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import typer

from spacy_ssa.core.offsets import space_tokens, token_offsets
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Record
from spacy_ssa.formats.labels import POLARITIES
from spacy_ssa.metrics.scores import evaluate
from spacy_ssa.metrics.thresholds import above
from spacy_ssa.pipeline.predictor import Predictor

SIGNS = {"Negative": -1, "Neutral": 0, "Positive": 1}
STARS = {"1": -1, "2": -1, "5": 1}
SHORT = 200

Labelled = list[tuple[str, int]]


class Outcome(NamedTuple):
    """`found` and `praised` are shares of the negative texts."""

    mean_recall: float
    found: float
    praised: float


def read_sets(folder: Path) -> dict[str, Labelled]:
    sets = {
        "yelp": (_dynasent, "dynasent_yelp.dev.jsonl"),
        "tricky": (_dynasent, "dynasent_tricky.dev.jsonl"),
        "tweets": (read_tweets, "tweets_en.text.txt"),
        "speakers": (_reviews, "speakers.tsv"),
        "airline app": (_reviews, "airline_app.csv"),
    }
    found = {}
    for name, (read, file) in sets.items():
        if (folder / file).exists():
            found[name] = balanced(read(folder / file))
        else:
            typer.echo(f"{folder / file} is missing, so the means leave {name} out.", err=True)
    return found


def balanced(texts: Iterable[tuple[str, int]]) -> Labelled:
    """Distinct texts, as many of each label as the rarest has."""
    by_label: dict[int, Labelled] = {}
    for text, label in dict(texts).items():
        by_label.setdefault(label, []).append((text, label))
    size = min(map(len, by_label.values()))
    return [pair for own in by_label.values() for pair in random.Random(0).sample(own, size)]


def sign_of(opinions: Iterable[Opinion]) -> int:
    total = round(sum(SIGNS.get(o.polarity, 0) * (o.score or 0) for o in opinions), 2)
    return (total > 0) - (total < 0)


def outcome(labels: Sequence[int], signs: Sequence[int]) -> Outcome:
    def share(label: int, sign: int) -> float:
        return mean(own == sign for gold, own in zip(labels, signs, strict=True) if gold == label)

    return Outcome(mean(share(label, label) for label in set(labels)), share(-1, -1), share(-1, 1))


def read_memd(file: Path) -> list[Record]:
    """A sentence with an implied expression is left out, as SF1 can match none."""
    records = []
    for number, item in enumerate(json.loads(file.read_bytes())):
        tokens = space_tokens(item["raw_words"])
        opinions = [
            Opinion(
                target=token_offsets(tokens, range(q["aspect"]["from"], q["aspect"]["to"])),
                expression=token_offsets(tokens, range(q["opinion"]["from"], q["opinion"]["to"])),
                polarity=POLARITIES[q["sentiment"].lower()],
            )
            for q in item["quadruples"]
        ]
        if all(opinion.expression for opinion in opinions):
            record = Record(
                id=str(number),
                text=item["raw_words"],
                opinions=tuple(dict.fromkeys(opinions)),
                tokens=tokens,
                whole=True,
                roles=frozenset({"target", "expression"}),
            )
            records.append(record)
    return records


def _dynasent(file: Path) -> Iterator[tuple[str, int]]:
    for item in map(json.loads, file.read_bytes().splitlines()):
        yield item["sentence"], SIGNS[item["gold_label"].title()]


def read_tweets(file: Path) -> Iterator[tuple[str, int]]:
    labels = file.with_name(file.name.replace(".text.", ".labels.")).read_text().split()
    for text, label in zip(file.read_text("utf-8").splitlines(), labels, strict=True):
        yield text, int(label) - 1


def _reviews(file: Path) -> Iterator[tuple[str, int]]:
    with file.open(encoding="utf-8-sig", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\t" if file.suffix == ".tsv" else ","):
            text = row.get("review", row.get("verified_reviews", "")).strip()
            if row["rating"] in STARS and 0 < len(text) < SHORT:
                yield text, STARS[row["rating"]]


def main(folder: Path, models: list[str], thresholds: str = "") -> None:
    """Score MODELS on FOLDER, at their own thresholds or at some such as "0.3 0.4"."""
    sets = read_sets(folder)
    memd = {file.name.split(".")[0]: read_memd(file) for file in sorted(folder.glob("memd_*"))}
    columns = [f"{name} ({len(own)})" for name, own in (*sets.items(), *memd.items())]
    print("Model", "Threshold", "Mean recall", "Found", "As praise", *columns, sep=" | ")
    for model in models:
        predictor = Predictor.load(model)
        tried = list(map(float, thresholds.split())) or [predictor.threshold]
        predictor.pipe.threshold = min(tried)
        texts = [[Record(id="", text=text) for text, _ in own] for own in sets.values()]
        read, parsed = (list(map(predictor.predict, side)) for side in (texts, memd.values()))
        for threshold in tried:
            outcomes = [
                outcome([y for _, y in own], [sign_of(r.opinions) for r in above(found, threshold)])
                for own, found in zip(sets.values(), read, strict=True)
            ]
            figures = [*map(mean, zip(*outcomes, strict=True)), *(o.mean_recall for o in outcomes)]
            for gold, found in zip(memd.values(), parsed, strict=True):
                figures.append(evaluate(gold, above(found, threshold)).sf1.f1)
            print(model, threshold, *(f"{100 * figure:.1f}" for figure in figures), sep=" | ")


if __name__ == "__main__":
    typer.run(main)
