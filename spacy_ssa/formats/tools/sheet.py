"""A spreadsheet with one opinion a row, and the results of extraction, as annotated data."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from spacy_ssa.core.errors import Repair
from spacy_ssa.core.opinion import ROLES, Opinion
from spacy_ssa.core.record import Reading, Record
from spacy_ssa.formats.labels import rename
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions
from spacy_ssa.formats.record_loop import Log, read_records
from spacy_ssa.formats.results.cells import opinion_cells, read_opinion_table
from spacy_ssa.formats.results.grouping import Entry, entries, gather, group_opinions
from spacy_ssa.formats.results.schema import OFFSET_COLUMNS, OPINION_COLUMNS
from spacy_ssa.formats.tables.by_suffix import write_table
from spacy_ssa.formats.tables.table import TEXT_NAMES, Cell, Table, no_column

_NAMES = {
    "id": ("id", "sent id", "sentence id", "review id", "text id"),
    "text": TEXT_NAMES,
    "holder": ("holder", "opinion holder"),
    "expression": ("expression", "polar expression", "opinion", "opinion term", "opinion words"),
    "target": ("target", "opinion target", "aspect", "aspect term"),
    "polarity": ("polarity", "sentiment", "label"),
    "intensity": ("intensity", "strength"),
    **{name: (name,) for name in OFFSET_COLUMNS},
}
# A sheet of the user's own may mean something else by these.
_NAMES_IN_OUR_FILES = ("score", "row", "problem")


def read(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
    table = read_opinion_table(path, tuple(options.labels))
    columns = _columns(table, options)
    nested = "opinions" in columns
    roles = frozenset(role for role in ROLES if nested or role in columns)
    rows = entries(table, columns)
    groups = [[row] for row in rows] if nested else gather(rows)
    ids: Counter[str] = Counter()

    def parse(group: list[Entry], position: str, log: Log) -> Record | None:
        first = group[0]
        id = log.identify(first["id"].strip(), position)
        opinions = group_opinions(group, log)
        if not opinions and (first["problem"] or (nested and not first["opinions"])):
            log.note("left out a text that was not analysed", first["problem"])
            return None
        if not first["text"].strip():
            log.note("left out a row with no text")
            return None
        ids[id] += 1
        if ids[id] > 1:
            log.note("numbered an id that another text has too", f"{id}#{ids[id]}")
            id = f"{id}#{ids[id]}"
        return Record(id=id, text=first["text"], opinions=_distinct(opinions, log), roles=roles)

    reading = read_records(path, ((group[0].place, group) for group in groups), parse, options)
    passed_over = (Repair("", "", note.rstrip(".")) for note in table.notes)
    return replace(reading, repairs=(*passed_over, *reading.repairs))


def write(records: Sequence[Record], path: Path) -> tuple[Repair, ...]:
    """A role that no sentence has labelled gets no column."""
    labelled = {role for record in records for role in record.roles} or set(ROLES)
    columns = [
        column
        for column in ("id", "text", *OPINION_COLUMNS, *OFFSET_COLUMNS)
        if column.removesuffix("_offsets") not in set(ROLES) - labelled
    ]

    def rows() -> Iterator[list[Cell]]:
        for record in records:
            for cells in opinion_cells(record.text, record.opinions):
                cells.update(id=record.id, text=record.text)
                yield [cells.get(column) for column in columns]

    write_table(path, columns, rows)
    return tuple(
        Repair(str(path), f"id {record.id}", f"wrote an unlabelled {role} as an absent one")
        for record in records
        for role in sorted(labelled - record.roles)
    )


def _columns(table: Table, options: ReadOptions) -> dict[str, int]:
    """Where our columns are. The user's map of labels can rename theirs."""
    renamed = replace(table, columns=tuple(rename(name, options.labels) for name in table.columns))
    names = dict(_NAMES)
    if table.find("format_version", "expression_offsets") is not None:
        # A kept column called "sentiment" or "aspect" is not part of the opinion.
        names = {name: (name,) for name in (*names, *_NAMES_IN_OUR_FILES)}
    columns = {name: index for name in names if (index := renamed.find(*names[name])) is not None}
    if "expression" not in columns and (index := renamed.find("opinions")) is not None:
        columns["opinions"] = index
    for name in ("text",) if "opinions" in columns else ("text", "expression", "polarity"):
        if name not in columns:
            fix = f'Call the column that holds each opinion\'s {name} "{name}".'
            raise no_column(table.name, name, table.columns, fix)
    return columns


def _distinct(opinions: Sequence[Opinion], log: Log) -> tuple[Opinion, ...]:
    distinct: dict[Opinion, Opinion] = {}
    for opinion in opinions:
        distinct.setdefault(replace(opinion, score=None), opinion)
    if len(distinct) < len(opinions):
        log.note("dropped a repeated opinion")
    return tuple(distinct.values())
