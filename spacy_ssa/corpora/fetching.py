"""Filling a data folder.

NAME/{train,dev,test}.EXT                a corpus
conllu/NAME/ENCODING/SPLIT.conllu        its lemmas, tags and syntax, where they are published
published/SYSTEM/NAME/test.N.json        the PERIN authors' predictions
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from spacy_ssa.core.errors import Repair, SsaError
from spacy_ssa.core.record import Reading, Record
from spacy_ssa.corpora.catalogue import CORPORA, STARTER, Corpus, parts_of
from spacy_ssa.corpora.downloads import Pin, obtain, pins
from spacy_ssa.formats.corpora import aste, semeval
from spacy_ssa.formats.detect import detect_format
from spacy_ssa.formats.folders import SPLITS, resolve
from spacy_ssa.formats.labels import merge_labels
from spacy_ssa.formats.options import DEFAULT_OPTIONS
from spacy_ssa.formats.text import read_text, write_text

_READERS = {"semeval": semeval.read, "aste": aste.read, "dmaste": aste.read_dmaste}


def fetch_corpus(
    name: str, folder: Path, *, accept: Callable[[Corpus], None], published: bool = False
) -> tuple[Repair, ...]:
    """Fill `folder / name`, and return the repairs that joining several corpora took.

    accept: Called, before anything is fetched, for each corpus with a licence. It raises to refuse.
    published: Fetch the PERIN authors' predictions too.
    """
    parts = parts_of(name)
    if published and not any(pins(f"published/*/{part.name}/*") for part in parts):
        known = [other for other in CORPORA if pins(f"published/*/{other}/*")]
        raise SsaError(f"No runs on {name} are pinned. Use --published with {', '.join(known)}.")
    missing = {part: _missing_pins(part, folder, published) for part in parts}
    for part in parts:
        if part.licence and missing[part]:
            accept(part)
    for part in parts:
        for pin in missing[part]:
            obtain(pin, folder)
    repairs = _gather_starter(folder) if CORPORA[STARTER] in parts else []
    if name != parts[0].name and all(part.has_splits for part in parts):
        for split in SPLITS:
            repairs += _join_annotations(parts, split, folder, name)
            _join_syntax(parts, split, folder, name)
    return tuple(repairs)


def syntax_file(corpus_folder: Path, split: str) -> Path | None:
    """The CoNLL-U file that was fetched with a corpus's split, if there is one."""
    corpus_folder = corpus_folder.resolve()
    files = (corpus_folder.parent / "conllu" / corpus_folder.name).glob(f"*/{split}.conllu")
    return min(files, default=None)


def _missing_pins(corpus: Corpus, folder: Path, published: bool) -> list[Pin]:
    wanted = pins(f"{corpus.name}/*") + pins(f"conllu/{corpus.name}/*")
    if published:
        wanted += pins(f"published/*/{corpus.name}/*")
    return [pin for pin in wanted if not pin.matches(folder / pin.name)]


def _gather_starter(folder: Path) -> list[Repair]:
    """Join the starter corpus's files, one for each domain, into one for each split."""
    places = (root / "assets" / STARTER for root in (Path(), Path(__file__).parents[2]))
    source = next((place for place in places if (place / "train").is_dir()), None)
    if source is None:
        raise SsaError(
            "assets/starter: the starter corpus comes with the repository, not with the installed "
            "package. Run this command in a clone of the repository."
        )
    if source.resolve() == (folder / STARTER).resolve():
        raise SsaError(f"{folder} holds the starter corpus's sources. Give another --output.")
    repairs: list[Repair] = []
    for split in SPLITS:
        readings = _read(sorted((source / split).glob("*.json")))
        records = [record for reading in readings for record in reading.records]
        semeval.write(records, folder / STARTER / f"{split}.json")
        repairs += (repair for reading in readings for repair in reading.repairs)
    return repairs


def _join_annotations(parts: Sequence[Corpus], split: str, folder: Path, name: str) -> list[Repair]:
    readings = _read([resolve(folder / part.name / split) for part in parts])
    records: list[Record] = []
    for part, reading in zip(parts, readings, strict=True):
        records += (replace(s, id=f"{part.name}/{s.id}") for s in reading.records)
    semeval.write(records, folder / name / f"{split}.json")
    return [repair for reading in readings for repair in reading.repairs]


def _join_syntax(parts: Sequence[Corpus], split: str, folder: Path, name: str) -> None:
    """A parser that reads syntax needs it for every sentence, so every part must have it."""
    texts = []
    for part in parts:
        if (file := syntax_file(folder / part.name, split)) is None:
            return
        texts.append(re.sub("(?m)^# sent_id = ", rf"\g<0>{part.name}/", read_text(file).strip()))
    write_text(folder / "conllu" / name / "joined" / f"{split}.conllu", "\n\n".join(texts) + "\n\n")


def _read(files: Sequence[Path]) -> list[Reading]:
    readings = [(str(file), _READERS[detect_format(file) or "semeval"](file)) for file in files]
    return merge_labels(readings, DEFAULT_OPTIONS)
