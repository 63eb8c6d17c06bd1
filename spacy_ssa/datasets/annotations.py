"""Reading and writing annotated data in any format. Only `.spacy` files import spaCy."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from spacy_ssa.core.errors import Repair, SsaError
from spacy_ssa.core.record import Reading, Record
from spacy_ssa.formats.detect import SUFFIXES, detect_format
from spacy_ssa.formats.folders import files_in, resolve
from spacy_ssa.formats.labels import merge_labels
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions

# Named, not imported, so that one format does not pay for the libraries of all.
READERS = {
    "semeval": "formats.corpora.semeval.read",
    "conllu": "formats.corpora.conllu.read",
    "mrp": "formats.corpora.mrp.read",
    "spacy": "datasets.spacy_files.read",
    "sheet": "formats.tools.sheet.read",
    "results": "formats.tools.sheet.read",
    "label-studio": "formats.tools.label_studio.read",
    "prodigy": "formats.tools.prodigy.read",
    "doccano": "formats.tools.doccano.read",
    "brat": "formats.tools.brat.read",
    "aste": "formats.corpora.aste.read",
    "dmaste": "formats.corpora.aste.read_dmaste",
}
WRITERS = {
    "semeval": "formats.corpora.semeval.write",
    "predictions": "formats.corpora.semeval.write_predictions",
    "conllu": "formats.corpora.conllu.write",
    "mrp": "formats.corpora.mrp.write",
    "spacy": "datasets.spacy_files.write",
    "sheet": "formats.tools.sheet.write",
    "label-studio": "formats.tools.label_studio.write",
}


def read_annotations(
    path: Path | str, format: str | None = None, options: ReadOptions = DEFAULT_OPTIONS
) -> Reading:
    """Read a file, or a folder of files as one split.

    The format is detected unless given, and a file's suffix may be left out.
    """
    path = resolve(Path(path))
    files = files_in(path) if path.is_dir() else [path]
    readings = [(str(file), _read_file(file, format, options)) for file in files]
    merged = merge_labels(readings, options)
    n_files = Counter(id for reading in merged for id in {s.id for s in reading.records})
    records = []
    for file, reading in zip(files, merged, strict=True):
        clashes = any(n_files[record.id] > 1 for record in reading.records)
        for record in reading.records:
            if clashes:
                record = replace(record, id=f"{file.relative_to(path)}/{record.id}")
            if not options.holders and not any(opinion.holder for opinion in record.opinions):
                record = replace(record, roles=record.roles - {"holder"})
            records.append(record)
    repairs = tuple(repair for reading in merged for repair in reading.repairs)
    if not records:
        cause = f" {repairs[0]}." if repairs else ""
        raise SsaError(f"{path} holds no annotated text.{cause} Label some, and export it again.")
    return Reading(tuple(records), repairs)


def write_annotations(
    records: Sequence[Record], path: Path | str, format: str | None = None, *, lang: str = "xx"
) -> tuple[Repair, ...]:
    """Write a file, and return what its format could not hold. `lang` is for `.spacy` files."""
    path = Path(path)
    format = output_format(path, format)
    textless = next((s for s in records if s.opinions and not s.text), None)
    if textless and format not in ("semeval", "predictions"):
        raise SsaError(
            f"{path}, id {textless.id}: there are opinions but no text, as in a file of "
            "predictions. Such a file can be scored against its gold, but not converted."
        )
    partial = next((record for record in records if record.is_partial), None)
    if partial and format not in ("semeval", "predictions", "spacy"):
        raise SsaError(
            f"{path}, id {partial.id}: its label has no expression, which this format cannot "
            "hold. Write a .json or a .spacy file."
        )
    settings = {"lang": lang} if format == "spacy" else {}
    repairs: tuple[Repair, ...] = _load(WRITERS[format])(records, path, **settings)
    return repairs


def output_format(path: Path, format: str | None = None) -> str:
    suffix = path.suffix.lower()
    chosen = format or ("semeval" if suffix == ".json" else SUFFIXES.get(suffix))
    if chosen not in WRITERS:
        problem = f'"{format}" is not' if format else f"{path}: its suffix does not name"
        raise SsaError(
            f"{problem} a format that can be written. Use .json, .conllu, .mrp, .spacy, .csv, "
            f".tsv or .xlsx, or give --to with one of {', '.join(WRITERS)}."
        )
    return chosen


def _read_file(path: Path, format: str | None, options: ReadOptions) -> Reading:
    chosen = format or detect_format(path)
    if chosen not in READERS:
        problem = f'"{format}" is not' if format else f"{path} does not look like"
        raise SsaError(
            f"{problem} a known format of annotations. "
            f"Give --from with one of {', '.join(READERS)}."
        )
    reading: Reading = _load(READERS[chosen])(path, options)
    return reading


def _load(name: str) -> Callable[..., Any]:
    module, _, function = name.rpartition(".")
    found: Callable[..., Any] = getattr(import_module(f"spacy_ssa.{module}"), function)
    return found
