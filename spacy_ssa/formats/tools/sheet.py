"""A spreadsheet with one opinion a row, and the results of extraction, as annotated data."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from spacy_ssa.core.errors import Repair
from spacy_ssa.core.offsets import quote
from spacy_ssa.core.opinion import ROLES, Opinion
from spacy_ssa.core.record import Reading, Record
from spacy_ssa.core.stars import RATING_NAMES, read_number
from spacy_ssa.formats.labels import rename
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions
from spacy_ssa.formats.partial_labels import labels_on, named_polarities, partial_record
from spacy_ssa.formats.record_loop import BadRecord, Log, read_records
from spacy_ssa.formats.results.cells import opinion_cells, read_opinion_table, read_opinions
from spacy_ssa.formats.results.grouping import Entry, entries, gather, group_opinions
from spacy_ssa.formats.results.phrases import read_phrase
from spacy_ssa.formats.results.schema import OFFSET_COLUMNS, OPINION_COLUMNS
from spacy_ssa.formats.tables.table import TEXT_NAMES, Cell, Table, no_column
from spacy_ssa.formats.tables.table_writing import write_table

_NAMES = {
    "id": ("id", "sent id", "sentence id", "review id", "text id"),
    "text": TEXT_NAMES,
    "holder": ("holder", "opinion holder"),
    "expression": ("expression", "polar expression", "opinion", "opinion term", "opinion words"),
    "target": ("target", "opinion target", "aspect", "aspect term", "span"),
    "polarity": ("polarity", "sentiment", "label"),
    "stars": RATING_NAMES,
    **{name: (name,) for name in ("ordinal", "from", "to")},
    "intensity": ("intensity", "strength"),
    **{name: (name,) for name in OFFSET_COLUMNS},
}
# A sheet of the user's own may mean something else by these.
_NAMES_IN_OUR_FILES = ("score", "row", "problem")


def read(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
    table = read_opinion_table(path, tuple(options.labels), options.layout)
    columns = _columns(table, options)
    nested = "opinions" in columns
    roles = frozenset(role for role in ROLES if nested or role in columns)
    is_partial = "expression" not in roles
    rows = entries(table, columns)
    groups = [[row] for row in rows] if nested else gather(rows)
    ids: Counter[str] = Counter()

    def parse(group: list[Entry], position: str, log: Log) -> Record | None:
        first = group[0]
        id = log.identify(first["id"].strip(), position)
        opinions = group_opinions(group, log, _read_label if is_partial else _read_whole)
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
        if is_partial:
            return partial_record(
                id, first["text"], opinions, has_targets="target" in roles, log=log
            )
        return Record(id=id, text=first["text"], opinions=_distinct(opinions, log), roles=roles)

    reading = read_records(path, ((group[0].place, group) for group in groups), parse, options)
    notes = [Repair("", "", note.rstrip(".")) for note in table.notes]
    if is_partial:
        reading = named_polarities(path, reading, options, are_stars="polarity" not in columns)
        subject = "target" if "target" in roles else "whole text"
        notes.append(
            Repair(str(path), "", f"with no expression column, each label is on a {subject}")
        )
    return replace(reading, repairs=(*notes, *reading.repairs))


def _read_whole(text: str, cells: Mapping[str, str], log: Log) -> Iterator[Opinion]:
    for opinion in read_opinions(text, cells, log):
        if not opinion.expression:
            words = quote(text, opinion.target)
            log.note("dropped an opinion with no expression", words and f'on "{words}"')
        elif not opinion.polarity:
            raise BadRecord(f'"{quote(text, opinion.expression):.60}" has no polarity')
        else:
            yield opinion


def _read_label(text: str, cells: Mapping[str, str], log: Log) -> list[Opinion]:
    words, label = cells.get("target", "").strip(), cells.get("polarity", cells.get("stars", ""))
    if "polarity" not in cells and label.strip() and read_number(label) is None:
        raise BadRecord(f'"{label:.40}" is not a number of stars')
    offsets = cells.get("target_offsets") or f"{cells.get('from', '')} {cells.get('to', '')}"
    if words and (ordinal := read_number(cells.get("ordinal", ""))) is not None:
        # As SetFit counts: from 0, and inside longer words too.
        starts = [match.start() for match in re.finditer(f"(?={re.escape(words)})", text)]
        if not 0 <= ordinal < len(starts):
            raise BadRecord(
                f'its text has "{words}" {len(starts)} times, and ordinals count from 0'
            )
        offsets = f"{starts[int(ordinal)]} {starts[int(ordinal)] + len(words)}"
    target = read_phrase(text, words, offsets, "target", log)
    return labels_on(target, label) if target or label.strip() else []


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
    are_stars = "stars" in columns and not {"expression", "target"} & columns.keys()
    for name in ("text",) if "opinions" in columns or are_stars else ("text", "polarity"):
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
