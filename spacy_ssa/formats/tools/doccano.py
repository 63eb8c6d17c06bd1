"""doccano's JSON Lines export of a sequence labelling project."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from spacy_ssa.core.errors import Repair
from spacy_ssa.core.record import Reading, Record
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions
from spacy_ssa.formats.record_loop import (
    BAD_RECORD,
    BadRecord,
    Log,
    optional,
    read_records,
    required,
)
from spacy_ssa.formats.text import read_json_records
from spacy_ssa.formats.tools.links import linked_record
from spacy_ssa.formats.tools.marks import Link, Mark, in_characters

_NO_SPANS = "took texts without spans as checked"


def read(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
    parse = partial(_read_record, options=options)
    return read_records(path, read_json_records(path, options.encoding), parse, options)


def _read_record(record: Any, position: str, log: Log, *, options: ReadOptions) -> Record:
    text = required(record, "text", str)
    record_id = log.identify(record.get("id"), position)
    if "entities" not in record and "label" not in record:
        raise BadRecord('"entities" is missing: turn on relation labelling in the project')
    marks = [
        Mark(
            str(required(entity, "id", int)),
            ((required(entity, "start_offset", int), required(entity, "end_offset", int)),),
            (required(entity, "label", str),),
        )
        for entity in _entities(record)
    ]
    links = [
        Link(
            str(required(relation, "from_id", int)),
            str(required(relation, "to_id", int)),
            optional(relation, "type", str) or "",
        )
        for relation in optional(record, "relations", list) or ()
    ]
    if not marks:
        log.note_once(
            _NO_SPANS,
            "doccano does not mark the unchecked: export only approved documents",
        )
    marks = in_characters(text, marks, log, chosen=options.offsets, usual="utf16")
    return linked_record(record_id, text, marks, links, options.labels, log)


def _entities(record: dict[str, Any]) -> list[Any]:
    """A project without relations exports each span as [start, end, label]."""
    if "entities" in record:
        return optional(record, "entities", list) or []
    spans = required(record, "label", list)
    if not all(isinstance(span, list) for span in spans):
        raise BadRecord("its labels are not on spans: save it as a sheet of text and label")
    keys = ("id", "start_offset", "end_offset", "label")
    return [dict(zip(keys, (n, *span), strict=False)) for n, span in enumerate(spans)]


def one_version(readings: Sequence[tuple[str, Reading]]) -> list[tuple[str, Reading]]:
    """An export has a file for each annotator, and each has every text, labelled or not."""
    versions: dict[tuple[str, str], list[Record]] = {}
    for _, reading in readings:
        for record in reading.records:
            versions.setdefault((record.id, record.text), []).append(record)
    bad = {
        r.record.partition("(")[2]
        for _, own in readings
        for r in own.repairs
        if r.kind == BAD_RECORD
    }
    merged = []
    for file, reading in readings:
        records, repairs = [], list(reading.repairs)
        for record in reading.records:
            own = versions[record.id, record.text]
            if record is not max(own, key=lambda version: len(version.opinions)):
                continue
            if record.opinions or f"id {record.id})" not in bad:
                records.append(record)
            if len({version.opinions for version in own} - {()}) > 1:
                repairs.append(
                    Repair(file, f"id {record.id}", "kept the fullest of several annotations")
                )
        if all(record.opinions for record in records):
            repairs = [repair for repair in repairs if repair.kind != _NO_SPANS]
        merged.append((file, Reading(tuple(records), tuple(repairs))))
    return merged
