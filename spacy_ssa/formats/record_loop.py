"""The loop that readers share: parse each record, mend its offsets, and name what is bad."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from spacy_ssa.core.errors import Repair, SsaError
from spacy_ssa.core.offsets import Offsets, covered_tokens, normalize, quote, token_offsets, trim
from spacy_ssa.core.opinion import ROLES, Opinion, Role
from spacy_ssa.core.record import Reading, Record
from spacy_ssa.formats.options import ReadOptions

T = TypeVar("T")

BAD_RECORD = "left out a bad record"
UNCHECKED = "left out a skipped or unchecked record"
_JSON_NAMES = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


class BadRecord(SsaError):
    """A record cannot be read. The message gives the problem, and the loop adds the place."""


@dataclass(slots=True)
class Log:
    """The repairs to one file. `record` is the place that is being read."""

    file: str
    record: str = ""
    repairs: list[Repair] = field(default_factory=list)
    _noted: set[str] = field(default_factory=set)

    def note(self, kind: str, detail: str = "") -> None:
        self.repairs.append(Repair(self.file, self.record, _encodable(kind), _encodable(detail)))

    def note_once(self, kind: str, detail: str = "") -> None:
        """Note something that holds for the whole file, at its first case."""
        if kind not in self._noted:
            self._noted.add(kind)
            self.note(kind, detail)

    def refuse(self, error: BadRecord, options: ReadOptions) -> None:
        """Note that the record is left out, or stop if nothing may be changed."""
        if not options.repair:
            place = ", ".join(filter(None, (self.file, self.record)))
            raise SsaError(f"{place}: {error}. Correct the record.") from None
        self.note(BAD_RECORD, str(error))

    def identify(self, record_id: Any, default: str) -> str:
        """A record's id as text, which from here on is part of the place."""
        if record_id is None or record_id == "":
            return default
        if isinstance(record_id, float) and record_id.is_integer():
            record_id = int(record_id)  # As a data frame writes it.
        name = _encodable(str(record_id))
        self.record += f" (id {name})"
        return name


def read_records(
    path: Path,
    records: Iterable[tuple[str, T]],
    parse: Callable[[T, str, Log], Record | None],
    options: ReadOptions,
) -> Reading:
    """Parse `(place, record)` pairs.

    parse: Takes a record, its position from 1 (the id of a record without one) and the log.
        It returns None after noting why a sound record is left out.
    """
    log = Log(str(path))
    sentences = []
    for position, (place, record) in enumerate(records, start=1):
        log.record = place
        try:
            sentence = parse(record, str(position), log)
        except BadRecord as error:
            log.refuse(error, options)
            continue
        if sentence is not None:
            sentences.append(repair_sentence(sentence, log) if options.repair else sentence)
    if not sentences and (bad := [repair for repair in log.repairs if repair.kind == BAD_RECORD]):
        raise SsaError(
            f"{path}, {bad[0].record}: {bad[0].detail}. No record of the file can be read. "
            "Correct it, or name its format with --from."
        )
    return Reading(tuple(sentences), tuple(log.repairs))


def required(record: Any, key: str, kind: type[T]) -> T:
    value = optional(record, key, kind)
    if value is None:
        raise BadRecord(f'"{key}" is missing')
    return value


def optional(record: Any, key: str, kind: type[T]) -> T | None:
    """The value of a JSON object's key, or None if it is absent or null."""
    if not isinstance(record, dict):
        raise BadRecord(f'{record!r:.40} is not an object with "{key}"')
    value: Any = record.get(key)
    if kind is int and re.fullmatch(r"-?[0-9]{1,15}(\.0+)?", str(value)):
        value = int(float(value))  # Spreadsheets and data frames write 5 as 5.0 or "5".
    if value is not None and type(value) is not kind:
        raise BadRecord(f'"{key}" is {value!r:.40}, but should be {_JSON_NAMES[kind]}')
    return value


def repair_sentence(record: Record, log: Log) -> Record:
    """Make every phrase sorted, trimmed, inside the text and on the record's own tokens."""
    if (text := _encodable(record.text)) != record.text:
        log.note("replaced half of an emoji with U+FFFD")
        record = replace(record, text=text)
    opinions = (_repair_opinion(opinion, record, log) for opinion in record.opinions)
    return replace(record, opinions=tuple(filter(None, opinions)))


def _encodable(text: str) -> str:
    """JSON can hold half of a surrogate pair, which UTF-8 cannot."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def _repair_opinion(opinion: Opinion, record: Record, log: Log) -> Opinion | None:
    if record.text:  # Predictions may have offsets alone, which point into the gold text.
        holder, target, expression = (
            _repair_phrase(opinion.phrase(role), role, record, log) for role in ROLES
        )
        opinion = replace(opinion, holder=holder, target=target, expression=expression)
    if not opinion.expression and not record.is_partial:
        target_words = quote(record.text, opinion.target)
        log.note("dropped an opinion with no expression", target_words and f'on "{target_words}"')
        return None
    if not opinion.polarity.strip():
        words = quote(record.text, opinion.expression)
        log.note("dropped an opinion with no polarity", f'"{words}"')
        return None
    intensity = opinion.intensity and _encodable(opinion.intensity)
    return replace(opinion, polarity=_encodable(opinion.polarity), intensity=intensity)


def _repair_phrase(offsets: Offsets, role: Role, record: Record, log: Log) -> Offsets:
    text = record.text
    kept = []
    for start, end in offsets:
        first, stop = trim(text, (start, end))
        where = f"{role} {start}:{end}"
        if first == stop:
            log.note("dropped a span that selects no words", where)
            continue
        if start < 0 or end > len(text):
            log.note("cut a span to the length of its text", where)
        elif (first, stop) != (start, end):
            log.note("trimmed whitespace from a span", f'{where} "{text[first:stop]}"')
        kept.append((first, stop))
    phrase = normalize(text, kept)
    if phrase != tuple(kept):
        log.note("sorted or joined a phrase's fragments", f'{role} "{quote(text, phrase)}"')
    if record.tokens is None:
        return phrase
    indices = covered_tokens(record.tokens, phrase)
    snapped = normalize(text, token_offsets(record.tokens, indices))
    if snapped != phrase:
        detail = f'{role} "{quote(text, phrase)}" to "{quote(text, snapped)}"'
        log.note("widened a span to whole tokens", detail)
    return snapped
