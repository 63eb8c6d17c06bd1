"""Telling a file's annotation format from its suffix and its first records."""

import re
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
# The first pattern that one of the first lines fits wins. A name with a space is a format that we
# know and do not read.
_LINES = (
    ("absa-xml", r"^\s*(<\?xml.*\?>\s*)?<(sentences|Reviews)[\s>]"),
    ("UIMA XMI, as INCEpTION exports", r"^\s*(<\?xml.*\?>\s*)?<xmi:XMI"),
    ("WebAnno TSV", r"^#FORMAT=WebAnno TSV"),
    ("asqp", r"""####\s*\[[\[(]\s*['"]"""),
    ("dmaste", r"####\[[^#]*\]####[^#\[]*$"),
    ("aste", r"####\[\s*[(\[]"),
    ("acos", r"\t-?\d+,-?\d+ \S+ [012] -?\d+,-?\d+\s*$"),
    ("apc", r"\$T\$"),
    ("PyABSA's inference format", r"\[(B-)?ASP\].+\[(E-)?ASP\]"),
    ("PyABSA's ATEPC format", r"^\S+ B-ASP \S+\s*$"),
    ("a file of tagged tokens", r"####(\S+=(O|T\S*) ?)+$|^\S+(\s[-_X]\s[-_])?\sB-\w+\s*$"),
    ("fastText's format", r"^__label__"),
    ("aste", r"####\[\]\s*$"),
)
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
    ("MEMD-ABSA's JSON", {"quadruples"}),
    ("NewsMTSC's JSON Lines", {"sentence_normalized"}),
    ("the JSON of the Grid Tagging Scheme", {"triples"}),
    ("sheet", {"span", "aspect", "polarity", "sentiment", "label", "stars", "rating"}),
)


def detect_format(path: Path, encoding: str | None = None) -> str | None:
    require_file(path)
    suffix = path.suffix.lower()
    if suffix in SUFFIXES and suffix != ".tsv":  # ACOS has that suffix too.
        return SUFFIXES[suffix]
    if suffix == ".txt" and path.with_suffix(".ann").exists():
        return "brat"
    if suffix not in JSON_SUFFIXES:
        lines = [line for _, line in islice(read_lines(path, encoding), _LOOK_AHEAD)]
        if not lines or not re.match(r'\s*(\[\s*)?(\{\s*("|$)|$)', lines[0]):
            return _known(path, _line_format(path, lines))
    records = islice(read_json_records(path, encoding), _LOOK_AHEAD)
    return _known(path, next(filter(None, (_json_format(record) for _, record in records)), None))


def _known(path: Path, format: str | None) -> str | None:
    if format and " " in format:
        raise SsaError(
            f"{path} looks like {format}, which is not read. Save it as a sheet with the columns "
            "text, target and polarity, or in another format of docs/formats.md."
        )
    return format


def _line_format(path: Path, lines: list[str]) -> str | None:
    is_sheet = path.suffix.lower() == ".tsv"
    for name, pattern in _LINES:
        if any(re.search(pattern, line) for line in (lines[:1] if is_sheet else lines)):
            return name
    if is_sheet:
        return "sheet"
    if path.suffix.lower() == ".txt" and any(path.parent.glob("*.ann")):
        return "brat"
    if not lines:
        raise SsaError(f"{path} is empty. Save or export it again.")
    return None


def _json_format(record: Any) -> str | None:
    if not isinstance(record, dict):
        return None
    # Results come first, as their kept columns can have any name.
    if {"opinions", "model"} <= record.keys() or {"opinions", "id"} <= record.keys():
        return "semeval" if "sent_id" in record and "model" not in record else "results"
    found = next((name for name, keys in _KEYS if keys & record.keys()), None)
    return "doccano" if found == "sheet" and isinstance(record.get("label"), list) else found
