"""brat's standoff format: a document's text in NAME.txt, and its annotations in NAME.ann."""

import codecs
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Reading, Record
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions
from spacy_ssa.formats.record_loop import UNCHECKED, BadRecord, Log, repair_sentence
from spacy_ssa.formats.text import read_lines, read_text, require_file
from spacy_ssa.formats.tools.links import linked_record
from spacy_ssa.formats.tools.marks import Link, Mark, in_characters

_FRAGMENT = r"[0-9]{1,15} +[0-9]{1,15}"
_SPAN = re.compile(rf"(T\S*)\s+(\S+) +({_FRAGMENT}(?: *; *{_FRAGMENT})*)(?:\s(.*))?")
_RELATION = re.compile(r"R\S*\s+(\S+)\s+\S+:(\S+)\s+\S+:(\S+)(?:\s.*)?")
_EVENT = re.compile(r"(E\S*)\s+[^\s:]+:(\S+)((?:\s+[^\s:]+:\S+)*)\s*")
_ATTRIBUTE = re.compile(r"[AM]\S*\s+(\S+)\s+(\S+)(.*)")
# Notes, normalizations and equivalences say nothing about opinions.
_OTHER = re.compile(r"(?:[#*]|N\d).*")


@dataclass(slots=True)
class _Document:
    """`events` holds the id of each event's trigger, by the event's id."""

    marks: list[Mark] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    events: dict[str, str] = field(default_factory=dict)
    attributes: dict[str, list[tuple[str, str]]] = field(default_factory=dict)

    def add(self, line: str) -> None:
        if match := _SPAN.fullmatch(line):
            pairs = (fragment.split() for fragment in match[3].split(";"))
            offsets = tuple((int(start), int(end)) for start, end in pairs)
            self.marks.append(Mark(match[1], offsets, (match[2],), quote=match[4]))
        elif match := _RELATION.fullmatch(line):
            self.links.append(Link(match[2], match[3], match[1]))
        elif match := _EVENT.fullmatch(line):
            self.events[match[1]] = match[2]
            for role, _, head in (argument.partition(":") for argument in match[3].split()):
                self.links.append(Link(match[1], head, role.rstrip("0123456789")))
        elif match := _ATTRIBUTE.fullmatch(line):
            # A binary attribute has no value but its name.
            attribute = (match[1], match[3].strip() or match[1])
            self.attributes.setdefault(match[2], []).append(attribute)
        elif not _OTHER.fullmatch(line):
            raise BadRecord(f"{line!r:.60} is not a span, relation, event or attribute")

    def all_marks(self) -> list[Mark]:
        """Each event is a copy of its trigger, so that events on one trigger stay apart."""
        by_id = {mark.id: mark for mark in self.marks}
        named = {*self.events.values(), *self.attributes}
        if absent := sorted(named - by_id.keys() - self.events.keys()):
            raise BadRecord(f'an event or attribute is on "{absent[0]}", but no span has that id')
        if nested := sorted({*self.events.values()} - by_id.keys()):
            raise BadRecord(f'the trigger "{nested[0]}" is an event, but should be a span')
        linked = {end for link in self.links for end in (link.tail, link.head)}
        replaced = {*self.events.values()} - linked
        marks = [(mark.id, mark) for mark in self.marks if mark.id not in replaced]
        marks += [(event, by_id[trigger]) for event, trigger in self.events.items()]
        return [
            replace(mark, id=key, attributes=self._attributes_of(mark.id, key))
            for key, mark in marks
        ]

    def _attributes_of(self, *ids: str) -> tuple[tuple[str, str], ...]:
        return tuple(item for key in dict.fromkeys(ids) for item in self.attributes.get(key, ()))


def read(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
    """Read one document, named by either of its files."""
    require_file(path)
    text_file, ann_file = path.with_suffix(".txt"), path.with_suffix(".ann")
    if not text_file.exists():
        raise SsaError(f"{path}: its text, {text_file.name}, is missing. Put the two side by side.")
    if not ann_file.exists():
        log = Log(str(text_file))
        log.note(UNCHECKED, f"there is no {ann_file.name}")
        return Reading((), tuple(log.repairs))
    log = Log(str(ann_file))
    try:
        records: tuple[Record, ...] = (_read_document(text_file, ann_file, log, options),)
    except BadRecord as error:
        log.refuse(error, options)
        records = ()
    return Reading(records, tuple(log.repairs))


def _read_document(text_file: Path, ann_file: Path, log: Log, options: ReadOptions) -> Record:
    document = _Document()
    for number, line in read_lines(ann_file, options.encoding):
        log.record = f"line {number}"
        document.add(line.strip())
    log.record = ""
    if not document.marks:
        log.note("took a document without spans as checked", "if it is not, delete this file")
    text = read_text(text_file, options.encoding)
    has_bom = text_file.read_bytes().startswith(codecs.BOM_UTF8)
    marks = in_characters(text, document.all_marks(), log, chosen=options.offsets, has_bom=has_bom)
    record = linked_record(text_file.stem, text, marks, document.links, options.labels, log)
    return repair_sentence(record, log) if options.repair else record
