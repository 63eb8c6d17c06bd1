"""The polarity toward a given span, on the dev splits of NewsMTSC and MAMS.

spacy-ssa fetch newsmtsc+mams && python -m benchmarks.targets data perin pointer accurate
"""

import json
from collections.abc import Iterator
from pathlib import Path

import typer

from benchmarks.real_text import SIGNS, outcome, sign_of
from spacy_ssa.datasets.annotations import read_annotations
from spacy_ssa.pipeline.loading import load_pipeline

Targets = dict[tuple[int, int], int]


def newsmtsc(data: Path) -> Iterator[tuple[str, Targets]]:
    """Its labels 2, 4 and 6 are negative, neutral and positive."""
    for item in map(json.loads, (data / "newsmtsc/dev.jsonl").read_bytes().splitlines()):
        targets = {(t["from"], t["to"]): int(t["polarity"]) // 2 - 2 for t in item["targets"]}
        yield item["sentence_normalized"], targets


def mams(data: Path) -> Iterator[tuple[str, Targets]]:
    for record in read_annotations(data / "mams/dev.xml").records:
        yield record.text, {o.target[0]: SIGNS[o.polarity] for o in record.opinions}


def main(data: Path, models: list[str]) -> None:
    """Print the mean recall of the sign of each span's summed `opinions_about`."""
    print("Model | newsmtsc | mams")
    for model in models:
        nlp, figures = load_pipeline(model), []
        for read in (newsmtsc, mams):
            labels, signs = [], []
            for doc, targets in nlp.pipe(read(data), as_tuples=True):
                for (start, end), label in targets.items():
                    span = doc.char_span(start, end, alignment_mode="expand")
                    labels.append(label)
                    signs.append(sign_of(span._.opinions_about if span else ()))
            figures.append(f"{100 * outcome(labels, signs).mean_recall:.1f}")
        print(model, *figures, sep=" | ")


if __name__ == "__main__":
    typer.run(main)
