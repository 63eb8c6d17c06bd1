"""Reading and writing annotated data in any format. Only `.spacy` files import spaCy."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from spacy_ssa.core.errors import Repair, SsaError
from spacy_ssa.core.sentence import Reading, Sentence
from spacy_ssa.formats.detect import SUFFIXES, detect_format
from spacy_ssa.formats.folders import files_in, resolve
from spacy_ssa.formats.labels import merge_labels
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions

# Named, not imported, so that one format does not pay for the libraries of all.
READERS = {
    "semeval": "formats.semeval.read",
    "conllu": "formats.conllu.read",
    "mrp": "formats.mrp.read",
    "spacy": "pipeline.docbin.read",
    "sheet": "formats.sheet.read",
    "results": "formats.sheet.read",
    "label-studio": "formats.label_studio.read",
    "prodigy": "formats.prodigy.read",
    "doccano": "formats.doccano.read",
    "brat": "formats.brat.read",
    "aste": "formats.aste.read",
    "dmaste": "formats.aste.read_dmaste",
}
WRITERS = {
    "semeval": "formats.semeval.write",
    "predictions": "formats.semeval.write_predictions",
    "conllu": "formats.conllu.write",
    "mrp": "formats.mrp.write",
    "spacy": "pipeline.docbin.write",
    "sheet": "formats.sheet.write",
    "label-studio": "formats.label_studio.write",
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
    n_files = Counter(id for reading in merged for id in {s.id for s in reading.sentences})
    sentences = []
    for file, reading in zip(files, merged, strict=True):
        clashes = any(n_files[sentence.id] > 1 for sentence in reading.sentences)
        for sentence in reading.sentences:
            if clashes:
                sentence = replace(sentence, id=f"{file.relative_to(path)}/{sentence.id}")
            if not options.holders and not any(opinion.holder for opinion in sentence.opinions):
                sentence = replace(sentence, roles=sentence.roles - {"holder"})
            sentences.append(sentence)
    repairs = tuple(repair for reading in merged for repair in reading.repairs)
    if not sentences:
        cause = f" {repairs[0]}." if repairs else ""
        raise SsaError(f"{path} holds no annotated text.{cause} Label some, and export it again.")
    return Reading(tuple(sentences), repairs)


def write_annotations(
    sentences: Sequence[Sentence], path: Path | str, format: str | None = None, *, lang: str = "xx"
) -> tuple[Repair, ...]:
    """Write a file, and return what its format could not hold. `lang` is for `.spacy` files."""
    path = Path(path)
    format = output_format(path, format)
    textless = next((s for s in sentences if s.opinions and not s.text), None)
    if textless and format not in ("semeval", "predictions"):
        raise SsaError(
            f"{path}, id {textless.id}: there are opinions but no text, as in a file of "
            "predictions. Such a file can be scored against its gold, but not converted."
        )
    settings = {"lang": lang} if format == "spacy" else {}
    repairs: tuple[Repair, ...] = _load(WRITERS[format])(sentences, path, **settings)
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
