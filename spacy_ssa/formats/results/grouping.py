"""Gathering the rows of each text in a sheet that people have sorted and added to."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from spacy_ssa.core.opinion import Opinion
from spacy_ssa.formats.record_loop import BadRecord, Log
from spacy_ssa.formats.results.cells import read_opinions
from spacy_ssa.formats.tables.table import Table


@dataclass(frozen=True, slots=True)
class Entry:
    """A row with its cells under our own column names."""

    place: str
    cells: Mapping[str, str]
    problem: str | None = None

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


def entries(table: Table, columns: Mapping[str, int]) -> Iterator[Entry]:
    """An opinion with no text of its own, as under a merged cell, has that of the row above."""
    above = None
    for row in table.rows():
        entry = Entry(row.place, {name: row.cells[i] for name, i in columns.items()}, row.problem)
        continues = (
            entry["expression" if "expression" in columns else "target"].strip()
            and not entry["text"].strip()
        )
        if above and continues and entry["id"].strip() in ("", above["id"].strip()):
            inherited = {
                name: above[name]
                for name in ("id", "text", "text_column", "row")
                if name in columns
            }
            entry = replace(entry, cells={**entry.cells, **inherited})
        yield entry
        above = entry


def gather(rows: Iterable[Entry]) -> list[list[Entry]]:
    """Group rows by text, id and input row. A row typed without the last two joins its text."""
    rows = list(rows)
    keys = [(entry["text"].strip(), entry["id"].strip(), entry["row"].strip()) for entry in rows]
    fullest: dict[tuple[str, str, str], tuple[str, str, str]] = {}
    for text, id, row in sorted(keys, key=lambda key: (not key[2], not key[1])):
        for partial in ((text, id, row), (text, id, ""), (text, "", "")):
            fullest.setdefault(partial, (text, id, row))
    groups: dict[tuple[str, str, str], list[Entry]] = {}
    for key, entry in zip(keys, rows, strict=True):
        groups.setdefault(fullest[key], []).append(entry)
    # The fullest row comes first, as it speaks for the group.
    return [
        sorted(group, key=lambda entry: (not entry["row"].strip(), not entry["id"].strip()))
        for group in groups.values()
    ]


def group_opinions(
    group: list[Entry],
    log: Log,
    read: Callable[[str, Mapping[str, str], Log], Iterable[Opinion]] = read_opinions,
) -> tuple[Opinion, ...]:
    """The opinions of one text's rows. The log is left at the row that is bad, if one is."""
    opinions: list[Opinion] = []
    for entry in group:
        log.record = entry.place
        log.identify(entry["id"].strip(), "")
        if entry.problem:
            raise BadRecord(entry.problem)
        opinions += read(group[0]["text"], entry.cells, log)
    log.record = group[0].place
    log.identify(group[0]["id"].strip(), "")
    return tuple(opinions)
