"""What is wrong or doubtful in annotated data, within a split and between splits."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from spacy_ssa.core.errors import Repair
from spacy_ssa.core.record import Reading, Record
from spacy_ssa.datasets.statistics import Statistics, describe
from spacy_ssa.formats.record_loop import BAD_RECORD


@dataclass(frozen=True, slots=True)
class SharedText:
    """`ids` are the records of `split` whose text is also in `other`, in any case or spacing."""

    split: str
    other: str
    ids: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Findings:
    """`problems` need mending by hand, `warnings` need a look, and `repairs` are made already."""

    problems: tuple[Repair, ...]
    warnings: tuple[Repair, ...]
    repairs: tuple[Repair, ...]
    shared_text: tuple[SharedText, ...]
    splits: dict[str, Statistics]


def check_splits(readings: Mapping[str, Reading]) -> Findings:
    """`readings` are by the name of their file or folder, with the training data first."""
    changes = [repair for reading in readings.values() for repair in reading.repairs]
    problems = [repair for repair in changes if repair.kind == BAD_RECORD]
    splits = {name: reading.records for name, reading in readings.items()}
    statistics = {name: describe(records) for name, records in splits.items()}
    warnings: list[Repair] = []
    for name, records in splits.items():
        problems += _repeated_ids(name, records)
        warnings += _disagreements(name, records)
    warnings += _gaps(statistics)
    shared = (_shared(later, earlier, splits) for earlier, later in combinations(splits, 2))
    return Findings(
        problems=tuple(problems),
        warnings=tuple(warnings),
        repairs=tuple(repair for repair in changes if repair.kind != BAD_RECORD),
        shared_text=tuple(found for found in shared if found.ids),
        splits=statistics,
    )


def _repeated_ids(name: str, records: Sequence[Record]) -> Iterator[Repair]:
    for key, count in Counter(record.id for record in records).items():
        if count > 1:
            yield Repair(name, f"id {key}", "an id is repeated", f"{count} times; make each unique")


def _disagreements(name: str, records: Sequence[Record]) -> Iterator[Repair]:
    seen: dict[str, Record] = {}
    for record in records:
        place = f"id {record.id}"
        first = seen.setdefault(record.text, record)
        opinions, earlier = ({replace(o, score=None) for o in s.opinions} for s in (record, first))
        if record.text and opinions != earlier:
            yield Repair(name, place, "the same text has other opinions", f"under id {first.id}")
        if len(opinions) < len(record.opinions):
            yield Repair(name, place, "an opinion is given twice")


def _gaps(statistics: Mapping[str, Statistics]) -> Iterator[Repair]:
    (first, training), *_ = statistics.items()
    for name, split in statistics.items():
        if not split.opinions:
            yield Repair(name, "", "no record holds an opinion")
        for label in split.polarities:
            if label not in training.polarities:
                yield Repair(
                    name, "", f'the polarity "{label}" cannot be learned', f"not in {first}"
                )
    if not training.records_without_opinion and not training.partial_records:
        advice = "add some plain facts, or a model will find opinions everywhere"
        yield Repair(first, "", "every record holds an opinion", advice)


def _shared(split: str, other: str, splits: Mapping[str, Sequence[Record]]) -> SharedText:
    def words(record: Record) -> tuple[str, ...]:
        return tuple(record.text.casefold().split())

    texts = set(map(words, splits[other])) - {()}
    return SharedText(split, other, tuple(s.id for s in splits[split] if words(s) in texts))
