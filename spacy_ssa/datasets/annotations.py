"""Reading and writing annotated data in any format. Only `.spacy` files import spaCy."""

import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile

from spacy_ssa.core.errors import Repair, SsaError
from spacy_ssa.core.record import Reading, Record
from spacy_ssa.formats.archives import require_modest
from spacy_ssa.formats.detect import SUFFIXES, detect_format
from spacy_ssa.formats.folders import files_in, resolve
from spacy_ssa.formats.labels import merge_labels
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions
from spacy_ssa.formats.text import encoding_notes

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
    "absa-xml": "formats.corpora.absa_xml.read",
    "apc": "formats.corpora.apc.read",
    "acos": "formats.corpora.quads.read_acos",
    "asqp": "formats.corpora.quads.read_asqp",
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
    """Read a file, or a folder or zip archive of files as one split.

    The format is detected unless given, and a file's suffix may be left out.
    """
    path = resolve(Path(path))
    if path.suffix.lower() == ".zip" and path.is_file():
        return _read_archive(path, format, options)
    files = files_in(path) if path.is_dir() else [path]
    formats = [format or detect_format(file, options.encoding) for file in files]
    readings = [
        (str(f), _read_file(f, own, options)) for f, own in zip(files, formats, strict=True)
    ]
    if len(files) > 1 and set(formats) == {"doccano"}:
        readings = _load("formats.tools.doccano.one_version")(readings)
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
    if {record.roles for record in records if record.opinions} == {frozenset({"target"})}:
        # Where only targets were marked, a text with no mark may still hold other opinions.
        records = [replace(record, roles=record.roles & {"target"}) for record in records]
    return Reading(tuple(records), repairs)


def _read_archive(path: Path, format: str | None, options: ReadOptions) -> Reading:
    require_modest(path)
    with TemporaryDirectory() as folder:
        try:
            with ZipFile(path) as archive:
                archive.extractall(folder)
            reading = read_annotations(folder, format, options)
        except SsaError as error:
            raise SsaError(str(error).replace(folder, str(path))) from None
        except (BadZipFile, EOFError, RuntimeError, zlib.error) as error:
            raise SsaError(f"{path} cannot be unpacked ({error}). Export it again.") from None
    repairs = (replace(own, file=own.file.replace(folder, str(path))) for own in reading.repairs)
    return Reading(reading.records, tuple(repairs))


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
    if format not in READERS:
        problem = f'"{format}" is not' if format else f"{path} does not look like"
        raise SsaError(
            f"{problem} a known format of annotations. "
            f"Give --from with one of {', '.join(READERS)}."
        )
    reading: Reading = _load(READERS[format])(path, options)
    # A table makes its own notes.
    notes = (
        () if format in ("spacy", "sheet", "results") else encoding_notes(path, options.encoding)
    )
    return Reading(
        reading.records, (*(Repair("", "", n.rstrip(".")) for n in notes), *reading.repairs)
    )


def _load(name: str) -> Callable[..., Any]:
    module, _, function = name.rpartition(".")
    found: Callable[..., Any] = getattr(import_module(f"spacy_ssa.{module}"), function)
    return found
