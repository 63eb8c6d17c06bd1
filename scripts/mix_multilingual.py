"""Make the training data for multilingual models, from the English data and other languages'."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain, cycle, islice
from pathlib import Path

import typer

from scripts.mix import write
from scripts.rawtext import as_typed
from scripts.written import read_written
from spacy_ssa.core.offsets import Offsets, normalize
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Record
from spacy_ssa.datasets.annotations import read_annotations
from spacy_ssa.doc.records import blank_doc, tokenizing
from spacy_ssa.doc.segments import segments
from spacy_ssa.formats.labels import POLARITIES

# Each corpus's language, and how often an epoch reads it.
# The first time, and every second, it is as typed.
CORPORA = {"opener_es": ("es", 6), "norec": ("nb", 2), "aste_pl": ("pl", 1)}
N_WRITTEN = 2
# Of each English file, one text in so many.
ENGLISH = {"whole.json": 4, "labelled.json": 5}
# The second pass is short. It has one text in so many, from other places in the English files.
SECOND_CORPORA = {"opener_es": 1, "norec": 8, "aste_pl": 2}
SECOND_ENGLISH = {"whole.json": 16, "labelled.json": 10}
SECOND_REVIEWS = 4


def mix(data: Path, written: Path, english: Path, output: Path) -> None:
    """Write OUTPUT/{train,second,dev.spacy}. ENGLISH is the folder that the teacher labelled."""
    write(first_pass(data, written), output / "train/other.spacy")
    write(second_pass(data, written), output / "second/other.spacy")
    for name, step in ENGLISH.items():
        records = read_annotations(english / name).records
        write(records[::step], output / "train" / name)
        write(records[1 :: SECOND_ENGLISH[name]], output / "second" / name)
    dev = (read_annotations(data / name / "dev").records[:300] for name in CORPORA)
    write([record for own in dev for record in own], output / "dev.spacy")


def first_pass(data: Path, written: Path) -> list[Record]:
    records = list(tokenized(ruopinion(data / "ruopinion/train.jsonl"), "ru"))
    for name, (lang, n_times) in CORPORA.items():
        records += chain.from_iterable(islice(cycle(_forms(data / name, lang)), n_times))
    for file in sorted(written.glob("*.tsv")):
        records += N_WRITTEN * list(tokenized(read_written(file), file.stem[:2]))
    return records


def second_pass(data: Path, written: Path) -> list[Record]:
    records: list[Record] = []
    for name, step in SECOND_CORPORA.items():
        records += chain.from_iterable(_forms(data / name, CORPORA[name][0], step))
    for file in sorted(written.glob("*.tsv")):
        step = SECOND_REVIEWS if file.stem.endswith("reviews") else 1
        records += tokenized(list(read_written(file))[::step], file.stem[:2])
    return records


def _forms(corpus: Path, lang: str, step: int = 1) -> tuple[list[Record], list[Record]]:
    """Its train split as typed, and with its own tokens."""
    own = list(map(_two_intensities, read_annotations(corpus / "train").records[::step]))
    return list(tokenized(map(as_typed, own), lang)), own


def tokenized(records: Iterable[Record], lang: str) -> Iterator[Record]:
    """With the words and sentences that a pipeline of this language would read."""
    for record in records:
        parts = segments(blank_doc(record, tokenizing(lang)))
        tokens = tuple(word for part in parts for word in part.offsets)
        starts = tuple(accumulate((len(part.offsets) for part in parts[:-1]), initial=0))
        is_one = len(parts) == 1
        yield replace(record, tokens=tokens, whole=is_one, starts=() if is_one else starts)


def ruopinion(file: Path) -> Iterator[Record]:
    """It writes an absent holder, and the author, as a word with no place in the text."""

    def phrase(text: str, places: Sequence[str]) -> Offsets:
        pairs = (place.split(":") for place in places if ":" in place)
        return normalize(text, ((int(start), int(end)) for start, end in pairs if start != end))

    for item in map(json.loads, file.read_bytes().splitlines()):
        text = item["text"]
        opinions = (
            Opinion(
                holder=phrase(text, own["Source"][1]),
                target=phrase(text, own["Target"][1]),
                expression=phrase(text, own["Polar_expression"][1]),
                polarity=POLARITIES[own["Polarity"].lower()],
            )
            for own in item["opinions"]
        )
        found = tuple(opinion for opinion in opinions if opinion.expression)
        yield Record(id=str(item["sent_id"]), text=text, opinions=found)


def _two_intensities(record: Record) -> Record:
    """Only NoReC has a third."""
    opinions = (
        replace(opinion, intensity="Standard") if opinion.intensity == "Slight" else opinion
        for opinion in record.opinions
    )
    return replace(record, opinions=tuple(opinions))


if __name__ == "__main__":
    typer.run(mix)
