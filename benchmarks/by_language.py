"""How multilingual models do in each language. docs/model-card.md gives the method.

python -m benchmarks.by_language data xx_perin xx_pointer --split test
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import typer

from benchmarks.real_text import balanced, outcome, read_tweets, sign_of
from scripts.mix_multilingual import ruopinion
from scripts.written import read_written
from spacy_ssa.core.record import Record
from spacy_ssa.corpora.catalogue import language_of
from spacy_ssa.datasets.annotations import read_annotations
from spacy_ssa.metrics.scores import evaluate
from spacy_ssa.metrics.thresholds import above
from spacy_ssa.pipeline.predictor import Predictor

CORPORA = ("opener_en", "opener_es", "norec", "aste_pl_hotels", "multibooked_ca", "multibooked_eu")
TWEETS = ("de", "fr", "es")
WRITTEN = Path(__file__).with_name("languages")


def annotated(data: Path, split: str) -> Iterator[tuple[str, str, Sequence[Record]]]:
    """Each set's name, language and gold."""
    for name in CORPORA:
        yield name, language_of(name), read_annotations(data / name / split).records
    # It has no test split here.
    yield "ruopinion dev", "ru", list(ruopinion(data / "ruopinion/dev.jsonl"))
    for file in sorted(WRITTEN.glob("*.tsv")):
        yield f"ours, {file.stem}", file.stem, list(read_written(file))


def main(data: Path, models: list[str], split: str = "dev", thresholds: str = "") -> None:
    """Score MODELS on the corpora in DATA, at their own thresholds or at some such as "0.3 0.4"."""
    for model in models:
        predictor = Predictor.load(model)
        tried = list(map(float, thresholds.split())) or [predictor.threshold]
        predictor.pipe.threshold = min(tried)

        def show(name: str, figures: Iterator[float]) -> None:
            print(name, *(f"{100 * figure:.1f}" for figure in figures), sep=" | ", flush=True)

        print(model, *tried, sep=" | ")
        for name, lang, gold in annotated(data, split):
            found = predictor.predict(gold, lang)
            show(f"SF1, {name}", (evaluate(gold, above(found, least)).sf1.f1 for least in tried))
        for lang in TWEETS:
            tweets = balanced(read_tweets(data / "real" / f"tweets_{lang}.text.txt"))
            found = predictor.predict([Record(id="", text=text) for text, _ in tweets], lang)
            labels = [label for _, label in tweets]
            signs = ([sign_of(r.opinions) for r in above(found, least)] for least in tried)
            show(f"Mean recall, tweets_{lang}", (outcome(labels, own).mean_recall for own in signs))


if __name__ == "__main__":
    typer.run(main)
