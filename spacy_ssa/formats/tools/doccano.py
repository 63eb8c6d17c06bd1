"""doccano's JSON Lines export of a sequence labelling project with relations."""

from functools import partial
from pathlib import Path
from typing import Any

from spacy_ssa.core.record import Reading, Record
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions
from spacy_ssa.formats.record_loop import BadRecord, Log, optional, read_records, required
from spacy_ssa.formats.text import read_json_records
from spacy_ssa.formats.tools.links import linked_opinions
from spacy_ssa.formats.tools.marks import Link, Mark, in_characters


def read(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
    parse = partial(_read_record, options=options)
    return read_records(path, read_json_records(path), parse, options)


def _read_record(record: Any, position: str, log: Log, *, options: ReadOptions) -> Record:
    text = required(record, "text", str)
    record_id = log.identify(record.get("id"), position)
    if "entities" not in record:
        raise BadRecord('"entities" is missing: turn on relation labelling in the project')
    marks = [
        Mark(
            str(required(entity, "id", int)),
            ((required(entity, "start_offset", int), required(entity, "end_offset", int)),),
            (required(entity, "label", str),),
        )
        for entity in optional(record, "entities", list) or ()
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
            "took texts without spans as checked",
            "doccano does not mark the unchecked: export only approved documents",
        )
    marks = in_characters(text, marks, log, chosen=options.offsets, usual="utf16")
    opinions = linked_opinions(text, marks, links, options.labels, log)
    return Record(id=record_id, text=text, opinions=opinions)
