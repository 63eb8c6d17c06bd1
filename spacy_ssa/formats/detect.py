"""Telling a file's annotation format from its suffix and its first records."""

from itertools import islice
from pathlib import Path
from typing import Any

from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.text import read_json_records, read_lines, require_file

SUFFIXES = {
    ".spacy": "spacy",
    ".conllu": "conllu",
    ".mrp": "mrp",
    ".ann": "brat",
    ".parquet": "results",
    **dict.fromkeys((".csv", ".tsv", ".xlsx", ".xls", ".ods"), "sheet"),
}
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_LOOK_AHEAD = 100
# The first format that has one of its keys in a record wins.
_KEYS = (
    ("semeval", {"sent_id"}),
    ("mrp", {"nodes", "tops"}),
    ("prodigy", {"_input_hash"}),
    ("doccano", {"entities"}),
    ("label-studio", {"data", "annotations", "completions", "annotation_id"}),
    ("prodigy", {"answer", "spans"}),
    ("doccano", {"relations", "Comments"}),
    ("semeval", {"opinions"}),
)


def detect_format(path: Path) -> str | None:
    require_file(path)
    suffix = path.suffix.lower()
    if suffix in SUFFIXES:
        return SUFFIXES[suffix]
    if suffix == ".txt" and path.with_suffix(".ann").exists():
        return "brat"
    if suffix not in JSON_SUFFIXES:
        lines = [line for _, line in islice(read_lines(path), _LOOK_AHEAD)]
        if fields := [line.rpartition("####[")[2] for line in lines if "####[" in line]:
            return "dmaste" if "####" in fields[0] else "aste"
        if not lines or not lines[0].lstrip().startswith(("[", "{")):
            is_brat_folder = suffix == ".txt" and any(path.parent.glob("*.ann"))
            if not lines and not is_brat_folder:
                raise SsaError(f"{path} is empty. Save or export it again.")
            return "brat" if is_brat_folder else None
    records = islice(read_json_records(path), _LOOK_AHEAD)
    return next(filter(None, (_json_format(record) for _, record in records)), None)


def _json_format(record: Any) -> str | None:
    if not isinstance(record, dict):
        return None
    # Results come first, as their kept columns can have any name.
    if {"opinions", "model"} <= record.keys() or {"opinions", "id"} <= record.keys():
        return "semeval" if "sent_id" in record and "model" not in record else "results"
    return next((name for name, keys in _KEYS if keys & record.keys()), None)
