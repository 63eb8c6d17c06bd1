"""The JSON of SemEval-2022 task 10: an array of `{sent_id, text, opinions}`.

Two optional keys are our own, and other tools pass over them: an opinion's "Score", and a record's
"ssa", which holds what a reader could not tell from the record itself.
"""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from spacy_ssa.core.errors import Repair
from spacy_ssa.core.offsets import Offsets, space_tokens
from spacy_ssa.core.opinion import ALL_ROLES, ROLES, Opinion, Role
from spacy_ssa.core.record import Reading, Record
from spacy_ssa.formats.labels import rename, respell
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions
from spacy_ssa.formats.record_loop import BadRecord, Log, optional, read_records, required
from spacy_ssa.formats.text import read_json_records, write_json_array

VERSION = 2
"""Only a record with partial labels needs more than version 1."""
_KEYS: dict[Role, str] = {"holder": "Source", "target": "Target", "expression": "Polar_expression"}


def read(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
    records = list(read_json_records(path, options.encoding))
    texts = (str(record.get("text")) for _, record in records if isinstance(record, dict))
    parse = partial(_read_record, options=options, looks_tokenized=is_tokenized(texts))
    reading = read_records(path, records, parse, options)
    return _with_usual_labels(reading, path, options) if options.repair else reading


def write(records: Sequence[Record], path: Path, *, with_text: bool = True) -> tuple[Repair, ...]:
    """Without text, the file holds ids and offsets alone, so that it republishes no corpus."""
    looks_tokenized = is_tokenized(record.text for record in records)
    write_json_array(path, (_record(s, with_text, looks_tokenized) for s in records))
    return ()


write_predictions = partial(write, with_text=False)


def is_tokenized(texts: Iterable[str]) -> bool:
    """Whether more than four in five of the full stops and commas stand apart from their word.

    In tokenized corpora nearly all do, and in typed text nearly none. Other marks do not count,
    since French puts a space before them.
    """
    apart = attached = 0
    for text in texts:
        apart += len(re.findall(r" [.,](?!\S)", text))
        attached += len(re.findall(r"[^\s.,][.,](?!\S)", text))
    return apart > 4 * attached


def _read_record(
    record: Any, position: str, log: Log, *, options: ReadOptions, looks_tokenized: bool
) -> Record:
    text = optional(record, "text", str) or ""
    sentence_id = log.identify(record.get("sent_id"), position)
    opinions = required(record, "opinions", list)
    extra = optional(record, "ssa", dict) or {}
    if extra and extra.get("version") not in range(1, VERSION + 1):
        raise BadRecord(f'"ssa" is not of version 1 to {VERSION}: upgrade spacy_ssa to read it')
    tokenized = options.tokenized
    if tokenized is None:
        tokenized = bool(extra.get("tokenized", looks_tokenized))
    roles = optional(extra, "roles", list)
    if roles is None or (not roles and extra["version"] == 1):
        roles = list(ROLES)
    return Record(
        id=sentence_id,
        text=text,
        opinions=tuple(_read_opinion(opinion, text, roles, log, options) for opinion in opinions),
        tokens=space_tokens(text) if tokenized else None,
        whole=bool(extra.get("whole", tokenized)) if options.tokenized is None else tokenized,
        roles=frozenset(role for role in ROLES if role in roles),
    )


def _read_opinion(
    data: Any, text: str, roles: list[str], log: Log, options: ReadOptions
) -> Opinion:
    holder, target, expression = (_read_phrase(data, role, text, log, options) for role in ROLES)
    if _KEYS["expression"] not in data and "expression" in roles:
        raise BadRecord(f'an opinion has no "{_KEYS["expression"]}"')
    polarity, intensity, score = map(data.get, ("Polarity", "Intensity", "Score"))
    if score is not None and not (isinstance(score, int | float) and 0 <= score <= 1):
        raise BadRecord(f'"Score" is {score!r:.40}, but should be a number from 0 to 1')
    for key, label in (("Polarity", polarity), ("Intensity", intensity)):
        if isinstance(label, list | dict):
            raise BadRecord(f'"{key}" is {label!r:.40}, but should be a label')
    if polarity is None:
        polarity = "" if options.repair else "none"  # The official scorer's name for it.
    return Opinion(
        holder=holder,
        target=target,
        expression=expression,
        polarity=str(polarity),
        intensity=None if intensity in (None, "") else str(intensity),
        score=score,
    )


def _read_phrase(data: Any, role: Role, text: str, log: Log, options: ReadOptions) -> Offsets:
    value = optional(data, _KEYS[role], list) or [[], []]
    try:
        quotes, spans = value
        offsets = tuple((int(start), int(end)) for start, end in (s.split(":") for s in spans))
        quoted = " ".join(quotes).split()
    except (AttributeError, TypeError, ValueError):
        raise BadRecord(
            f'"{_KEYS[role]}" is {value!r:.60}, but should be [["words"], ["begin:end"]]'
        ) from None
    if quoted and not text:
        raise BadRecord('"text" is missing')
    found = " ".join(text[start:end] for start, end in offsets).split()
    if options.repair and quoted and sorted(quoted) != sorted(found):
        kind = "trusted offsets over their quote" if offsets else "ignored a quote with no offsets"
        log.note(kind, f'{role} "{" ".join(quoted)}", where the offsets give "{" ".join(found)}"')
    return offsets


def _with_usual_labels(reading: Reading, path: Path, options: ReadOptions) -> Reading:
    """Put the label sets of MPQA and Darmstadt in the terms of the other corpora.

    Only a file that uses one of those sets is changed, so that a user's own "both" stays.
    Nor is a label that the user maps.
    """
    opinions = [opinion for record in reading.records for opinion in record.opinions]
    polarities: dict[str, str] = {}
    if any(opinion.polarity.startswith("uncertain-") for opinion in opinions):
        plain = ("positive", "negative", "neutral")
        polarities = {f"uncertain-{label}": label.title() for label in plain}
        polarities |= {"both": "Neutral", "uncertain-both": "Neutral"}
    intensities: dict[str, str] = {}
    if {o.intensity.lower() for o in opinions if o.intensity} == {"weak", "average", "strong"}:
        intensities = {"weak": "Slight", "average": "Standard"}
        intensities |= {old.title(): new for old, new in intensities.items()}
    polarities, intensities = (
        {old: new for old, new in usual.items() if rename(old, options.labels) == old}
        for usual in (polarities, intensities)
    )
    return respell(str(path), reading, polarities, intensities)


def _record(sentence: Record, with_text: bool, looks_tokenized: bool) -> dict[str, Any]:
    text = sentence.text if with_text else ""
    record: dict[str, Any] = {"sent_id": sentence.id, **({"text": text} if with_text else {})}
    record["opinions"] = [_opinion(opinion, text) for opinion in sentence.opinions]
    extra: dict[str, Any] = {}
    if sentence.roles != ALL_ROLES:
        extra["roles"] = [role for role in ROLES if role in sentence.roles]
    tokenized = sentence.tokens == space_tokens(text)
    if text and tokenized != looks_tokenized:
        extra["tokenized"] = tokenized
    if text and sentence.whole != tokenized:
        extra["whole"] = sentence.whole
    version = VERSION if sentence.is_partial else 1
    return record | ({"ssa": {"version": version, **extra}} if extra else {})


def _opinion(opinion: Opinion, text: str) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for role, key in _KEYS.items():
        offsets = opinion.phrase(role)
        quotes = [text[start:end] for start, end in offsets] if text else []
        data[key] = [quotes, [f"{start}:{end}" for start, end in offsets]]
    data |= {"Polarity": opinion.polarity, "Intensity": opinion.intensity}
    return data | ({} if opinion.score is None else {"Score": opinion.score})
