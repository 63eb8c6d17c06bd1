"""Label Studio's JSON: its export, and pre-annotations for assets/label-studio.xml."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from spacy_ssa.core.errors import Repair
from spacy_ssa.core.offsets import Offsets
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Reading, Record
from spacy_ssa.formats.labels import POLARITIES, label_key, rename
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions
from spacy_ssa.formats.partial_labels import labels_on, partial_record
from spacy_ssa.formats.record_loop import (
    UNCHECKED,
    BadRecord,
    Log,
    optional,
    read_records,
    required,
)
from spacy_ssa.formats.text import read_json_records, write_json_array
from spacy_ssa.formats.tools.links import linked_record
from spacy_ssa.formats.tools.marks import Link, Mark, in_characters
from spacy_ssa.formats.tools.schemes import CONTINUES

_ADDRESS = re.compile(r"(/data/|[a-z0-9-]+://)\S+")
_CONFIGURED = {*POLARITIES.values(), "Slight", "Standard", "Strong"}


def read(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
    records = list(read_json_records(path, options.encoding))
    parse = partial(_read_task, options=options, text_key=_text_key(task for _, task in records))
    return read_records(path, records, parse, options)


def write(records: Sequence[Record], path: Path) -> tuple[Repair, ...]:
    """Write tasks to import. Their opinions are predictions, for a person to accept or correct."""
    write_json_array(path, map(_task, records))
    log = Log(str(path))
    for record in records:
        log.record = f"id {record.id}"
        for label in (label for o in record.opinions for label in (o.polarity, o.intensity)):
            if label and label not in _CONFIGURED:
                log.note_once(f'wrote the label "{label}"', "add it to the labelling config")
    return tuple(log.repairs)


def _read_task(
    task: Any, position: str, log: Log, *, options: ReadOptions, text_key: str | None
) -> Record | None:
    if optional(task, "data", dict) is None and "annotation_id" in task:
        raise BadRecord("this is a JSON-MIN export, which has no relations: export as JSON")
    data = required(task, "data", dict)
    task_id = log.identify(data.get("id", task.get("id")), position)
    results = _results(task, log)
    if results is None:
        return None
    marks, links = _marks_and_links(results, log)
    text = _text(data, text_key)
    if _ADDRESS.fullmatch(text.strip()):
        raise BadRecord(f'its text is only the address "{text:.60}": import the texts themselves')
    if not marks and (chosen := _text_polarities(results, options)):
        labels = (label for polarity in chosen for label in labels_on((), polarity))
        return partial_record(task_id, text, labels, has_targets=False, log=log)
    marks = in_characters(text, marks, log, chosen=options.offsets)
    return linked_record(task_id, text, marks, links, options.labels, log)


def _text_polarities(results: list[Any], options: ReadOptions) -> list[str]:
    values = (result["value"] for result in results if result["type"] == "choices")
    choices = (str(choice) for value in values for choice in optional(value, "choices", list) or ())
    return [own for own in choices if label_key(rename(own, options.labels)) in POLARITIES]


def _results(task: Any, log: Log) -> list[Any] | None:
    """The results of the task's ground truth, or else of its latest annotation."""
    annotations = optional(task, "annotations", list) or optional(task, "completions", list) or []
    done = [
        annotation
        for annotation in annotations
        if not (optional(annotation, "was_cancelled", bool) or annotation.get("skipped"))
    ]
    if not done:
        log.note(UNCHECKED, "it was skipped" if annotations else "it has no annotation")
        return None
    if len(done) > 1:
        log.note("kept one of several annotations", f"the ground truth or latest of {len(done)}")
    done.sort(key=lambda a: (bool(a.get("ground_truth")), str(a.get("updated_at") or "")))
    return required(done[-1], "result", list)


def _marks_and_links(results: list[Any], log: Log) -> tuple[list[Mark], list[Link]]:
    """Results that share an id describe one region: its labels, and the choices made for it."""
    marks: dict[str, Mark] = {}
    links = []
    for number, result in enumerate(results):
        kind = required(result, "type", str)
        if kind == "relation":
            ends = [str(result.get(key)) for key in ("from_id", "to_id")]
            tail, head = reversed(ends) if result.get("direction") == "left" else ends
            links += [Link(tail, head, str(x)) for x in optional(result, "labels", list) or [""]]
            continue
        value = required(result, "value", dict)
        name = str(result.get("from_name", kind))
        if kind.endswith("labels") and kind != "labels":
            raise BadRecord(f'its spans are "{kind}", which do not count characters: use <Text>')
        if kind not in ("labels", "choices") or (kind == "choices" and "start" not in value):
            if kind != "choices" or len(results) > 1:
                log.note_once(f'ignored the field "{name}"', "it is not a span's label or choice")
            continue
        offsets = ((required(value, "start", int), required(value, "end", int)),)
        key = str(result.get("id", f"#{number}"))
        mark = marks.get(key) or Mark(key, offsets, quote=optional(value, "text", str))
        if mark.offsets != offsets:
            raise BadRecord(f'two spans have the id "{key}"')
        names = tuple(map(str, optional(value, kind, list) or ()))
        if kind == "labels":
            marks[key] = replace(mark, labels=mark.labels + names)
        else:
            marks[key] = replace(mark, attributes=(*mark.attributes, *((name, n) for n in names)))
    return [*marks.values()], links


def _text_key(tasks: Iterable[Any]) -> str | None:
    """The key under "data" that holds the labelled text, which an export does not state.

    It is the one that the most spans fit, then the one that they name, then "text".
    """
    fits: Counter[str] = Counter()
    names: set[str] = set()
    scratch = Log("")
    for task in tasks:
        with suppress(BadRecord):  # Reading the task reports it.
            texts = _texts(required(task, "data", dict))
            results = _results(task, scratch) or []
            marks, _ = _marks_and_links(results, scratch)
            names.update(str(result.get("to_name")) for result in results)
            for key, text in texts.items() if marks and len(texts) > 1 else ():
                with suppress(BadRecord):
                    in_characters(text, marks, scratch, chosen=None)
                    fits[key] += all(mark.offsets[0][0] < len(text) for mark in marks)
    ranks = {key: (count, key in names, key == "text") for key, count in fits.items()}
    best = [key for key, rank in ranks.items() if rank == max(ranks.values())]
    return best[0] if len(best) == 1 else None


def _texts(data: dict[str, Any]) -> dict[str, str]:
    return {key: value for key, value in data.items() if isinstance(value, str) and key != "id"}


def _text(data: dict[str, Any], key: str | None) -> str:
    texts = _texts(data)
    if key or "text" in data or not texts:
        return required(data, key or "text", str)
    if len(texts) > 1:
        raise BadRecord(f'its text could be any of {", ".join(texts)}: rename that key to "text"')
    return next(iter(texts.values()))


def _task(record: Record) -> dict[str, Any]:
    regions = _Regions(record.text)
    for opinion in record.opinions:
        regions.add(opinion)
    prediction: dict[str, Any] = {"model_version": "spacy_ssa", "result": regions.results}
    # Label Studio can sort tasks by this, which puts the most doubtful opinions first.
    if scores := [opinion.score for opinion in record.opinions if opinion.score is not None]:
        prediction["score"] = min(scores)
    return {"data": {"id": record.id, "text": record.text}, "predictions": [prediction]}


class _Regions:
    """The results of one task. Opinions share a region wherever reading can part them again."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.results: list[dict[str, Any]] = []
        self._ids: dict[tuple[Any, ...], str] = {}

    def add(self, opinion: Opinion) -> None:
        # An expression is read as every pairing of its holders and targets, so it gets one holder.
        variant = (opinion.holder, bool(opinion.target))
        expression = self._phrase(opinion.expression, opinion.polarity, opinion.intensity, variant)
        for role, offsets in (("target", opinion.target), ("holder", opinion.holder)):
            if offsets:
                self._link(expression, self._phrase(offsets, role.title()), role)

    def _phrase(
        self, offsets: Offsets, label: str, intensity: str | None = None, variant: Any = None
    ) -> str:
        """The id of the phrase's first fragment."""
        key = (offsets, label, intensity, variant)
        if key not in self._ids:
            first = self._ids[key] = f"r{len(self._ids)}"
            for number, (start, end) in enumerate(offsets):
                region = f"{first}f{number}" if number else first
                span = {"start": start, "end": end, "text": self.text[start:end]}
                self._result(region, "label", "labels", span, label)
                if number:
                    self._link(first, region, CONTINUES)
                elif intensity:
                    self._result(region, "intensity", "choices", span, intensity)
        return self._ids[key]

    def _result(self, region: str, name: str, kind: str, span: dict[str, Any], label: str) -> None:
        value = {**span, kind: [label]}
        self.results.append(
            {"id": region, "from_name": name, "to_name": "text", "type": kind, "value": value}
        )

    def _link(self, tail: str, head: str, label: str) -> None:
        ends = {"from_id": tail, "to_id": head, "direction": "right"}
        if (link := {"type": "relation", **ends, "labels": [label]}) not in self.results:
            self.results.append(link)
