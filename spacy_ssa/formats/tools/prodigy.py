"""Prodigy's JSON Lines, as `db-out` writes a dataset of its relations interface."""

from functools import partial
from pathlib import Path
from typing import Any

from spacy_ssa.core.record import Reading, Record
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions
from spacy_ssa.formats.record_loop import (
    UNCHECKED,
    BadRecord,
    Log,
    optional,
    read_records,
    required,
)
from spacy_ssa.formats.text import read_json_records
from spacy_ssa.formats.tools.links import linked_record
from spacy_ssa.formats.tools.marks import Link, Mark, in_characters


def read(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
    parse = partial(_read_record, options=options)
    return read_records(path, read_json_records(path, options.encoding), parse, options)


def _read_record(record: Any, position: str, log: Log, *, options: ReadOptions) -> Record | None:
    text = required(record, "text", str)
    meta = optional(record, "meta", dict) or {}
    record_id = log.identify(record.get("id", meta.get("id")), position)
    answer = optional(record, "answer", str)
    if (answer or "").strip().lower() != "accept":
        log.note(UNCHECKED, f'its answer is "{answer}"' if answer else "it has no answer")
        return None
    spans = optional(record, "spans", list) or []
    marks = {mark.id: mark for mark in map(_mark, spans)}
    links = []
    for relation in optional(record, "relations", list) or ():
        tail, head = (_end(relation, side, spans) for side in ("head", "child"))
        marks = {tail.id: tail, head.id: head} | marks
        links.append(Link(tail.id, head.id, optional(relation, "label", str) or ""))
    converted = in_characters(text, [*marks.values()], log, chosen=options.offsets)
    return linked_record(record_id, text, converted, links, options.labels, log)


def _mark(span: Any) -> Mark:
    """Spans have no ids. One without a label is a bare token at the end of a relation."""
    start, end = required(span, "start", int), required(span, "end", int)
    label = optional(span, "label", str) or ""
    quote = optional(span, "text", str)
    return Mark(f"{start}:{end} {label}", ((start, end),), (label,), quote=quote)


def _end(relation: Any, side: str, spans: list[Any]) -> Mark:
    """A relation's head or child: its own copy of the span, or else the index of its last token."""
    if copy := optional(relation, f"{side}_span", dict):
        mark = _mark(copy)
        same_place = [other for other in map(_mark, spans) if other.offsets == mark.offsets]
        return same_place[0] if len(same_place) == 1 else mark
    token = required(relation, side, int)
    found = [span for span in spans if optional(span, "token_end", int) == token]
    if len(found) != 1:
        raise BadRecord(f"a relation's {side} is token {token}, where {len(found)} spans end")
    return _mark(found[0])
