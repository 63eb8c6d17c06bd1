"""Make the training data of the bundled models, from the fetched corpora and assets/written."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import typer

from benchmarks.behaviour import HELD_OUT
from scripts import sources
from scripts.rawtext import as_typed, without_determiners
from scripts.written import read_written
from spacy_ssa.core.offsets import quote, shift
from spacy_ssa.core.record import Record
from spacy_ssa.datasets.annotations import read_annotations, write_annotations

# For each source, how many texts the teacher learns from that are negative, and that have each
# other label, and how many sentences of the rest it labels for the defaults.
SOURCES: dict[Callable[[Path], Iterator[Record]], tuple[int, int, int]] = {
    sources.roast: (6000, 3000, 18_000),
    sources.mams: (5000, 5000, 0),
    sources.newsmtsc: (5000, 5000, 0),
    sources.sentfin: (1500, 1000, 2000),
    sources.cebab: (6000, 2000, 6000),
    sources.goemotions: (7000, 3000, 22_000),
    sources.dmaste_unlabelled: (5000, 1200, 36_000),
}
# The teacher's second pass leans on the people's labels of whole texts, most of them new to it.
# For each source, how many texts of each label it has. Of our own texts it has every third.
SECOND_PASS: dict[Callable[[Path], Iterator[Record]], int] = {
    sources.roast: 2000,
    sources.mams: 150,
    sources.newsmtsc: 600,
    sources.sentfin: 0,
    sources.cebab: 2300,
    sources.goemotions: 3500,
    sources.dmaste_unlabelled: 1000,
}
SCORED = {
    "dmaste": ("dev", "test"),
    "opener_en": ("dev", "test"),
    "starter": ("dev", "test"),
    "aste_14res": ("train", "dev", "test"),
    "aste_14lap": ("train", "dev", "test"),
}
N_RUN_ONS = 300
_SIDES = ({"Positive"}, {"Negative"})
_PRONOUNS = {"it", "this", "that", "these", "those", "they", "them"}


def mix(data: Path, written: Path, output: Path) -> None:
    """Write OUTPUT/train/{whole,partial}.json, and OUTPUT/{second,unlabelled,dev}.json."""
    is_allowed = _guard(data)
    dmaste, opener, starter = _read(data, "train")
    own = [r for file in sorted(written.glob("*.tsv")) for r in read_written(file) if is_allowed(r)]
    # The two corpora that label holders come in two forms, and the one that people labelled twice.
    whole = [*map(as_typed, dmaste), *starter, *map(_unstopped, starter)]
    whole += 2 * [*opener, *map(as_typed, opener)]
    second = cleaned([*whole, *map(_without_pronouns, own[::3])])
    whole += [*map(_without_pronouns, own), *_run_ons(starter)]
    write(cleaned(whole), output / "train/whole.json")
    labelled, unlabelled = [], []
    for read, limits in SOURCES.items():
        records = list({r.text: r for r in read(data) if r.text.strip() and is_allowed(r)}.values())
        kept, rest = _draw(records, *limits)
        typer.echo(f"{read.__name__}: {len(kept):,} texts with labels, {len(rest):,} without.")
        labelled += kept
        unlabelled += rest
        second += _last(records, SECOND_PASS[read])
    write(second, output / "second.json")
    write(labelled, output / "train/partial.json")
    write(unlabelled, output / "unlabelled.json")
    dmaste, opener, starter = _read(data, "dev")
    dev = (*map(as_typed, (*dmaste[::3], *opener)), *starter)
    write(list(map(without_determiners, dev)), output / "dev.json")


def write(records: Sequence[Record], path: Path) -> None:
    write_annotations([replace(r, id=f"{path.stem}{n}") for n, r in enumerate(records)], path)
    typer.echo(f"{path}: {len(records):,} texts.")


def cleaned(records: Sequence[Record]) -> list[Record]:
    return [without_determiners(record) for record in records if not HELD_OUT.search(record.text)]


def products(data: Path) -> list[Record]:
    """DMASTE's reviews, as they stand in whole.json."""
    return cleaned(list(map(as_typed, read_annotations(data / "dmaste/train").records)))


def _last(records: Sequence[Record], n_each: int) -> list[Record]:
    """From the end that `_draw` reaches last. Neutral labels are noisy, so they are fewer."""
    by_label: dict[frozenset[str], list[Record]] = {}
    for record in reversed(records):
        if label := frozenset(opinion.polarity for opinion in record.opinions):
            by_label.setdefault(label, []).append(record)
    return [
        r for label, own in by_label.items() for r in own[: n_each // (1 if label in _SIDES else 3)]
    ]


def _read(data: Path, split: str) -> list[Sequence[Record]]:
    names = ("dmaste", "opener_en", "starter")
    return [read_annotations(data / name / split).records for name in names]


def _guard(data: Path) -> Callable[[Record], bool]:
    """No text may be one that a model is scored on, or have a word of the behaviour suite."""

    def key(text: str) -> str:
        return re.sub(r"\W|amp\b", "", text.lower())

    paths = (data / name / split for name, splits in SCORED.items() for split in splits)
    scored = {key(record.text) for path in paths for record in read_annotations(path).records}
    return lambda record: key(record.text) not in scored and not HELD_OUT.search(record.text)


def _draw(
    records: list[Record], n_negative: int, n_other: int, n_rest: int
) -> tuple[list[Record], list[Record]]:
    random.Random(0).shuffle(records)
    counts: Counter[frozenset[str]] = Counter()
    kept: list[Record] = []
    rest: list[Record] = []
    for record in records:
        label = frozenset(opinion.polarity for opinion in record.opinions)
        counts[label] += 1
        if label and counts[label] <= (n_negative if label == {"Negative"} else n_other):
            kept.append(record)
        elif len(rest) < n_rest:
            rest += map(sources.on_text, sources.sentences(record.text))
    return kept, rest


def _without_pronouns(record: Record) -> Record:
    """DMASTE and OpeNER disagree on whether "it" is a target, so our texts take no side."""
    targets = {quote(record.text, opinion.target).lower() for opinion in record.opinions}
    return replace(record, roles=record.roles - {"target"}) if targets & _PRONOUNS else record


def _unstopped(record: Record) -> Record:
    ends = [
        o.phrase(role)[-1][1] for o in record.opinions for role in record.roles if o.phrase(role)
    ]
    text = record.text.rstrip(".!")
    return replace(record, text=text) if len(text) >= max(ends, default=0) else record


def _run_ons(records: Sequence[Record]) -> Iterator[Record]:
    """Facts and then an opinion with no full stop between, as in dictated or pasted text."""
    draw = random.Random(0)
    facts = [_unstopped(record).text for record in records if not record.opinions]
    for record in draw.sample([record for record in records if record.opinions], N_RUN_ONS):
        before = " ".join(draw.sample(facts, draw.randint(1, 4))) + " "
        move = partial(shift, by=len(before))
        opinions = tuple(opinion.map_phrases(move) for opinion in record.opinions)
        yield replace(record, text=before + record.text, opinions=opinions)


if __name__ == "__main__":
    typer.run(mix)
