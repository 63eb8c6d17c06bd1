"""Reading and writing `.spacy` files."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import DocBin

from spacy_ssa.core.atomic import atomic_write
from spacy_ssa.core.errors import Repair, SsaError
from spacy_ssa.core.record import Reading, Record
from spacy_ssa.doc.records import gold_doc, to_record, widenings
from spacy_ssa.doc.span_group import DEFAULT_KEY
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions

# What a record has beyond a Doc. A file without it is read too.
_RECORD = "spacy_ssa.record.v1"
_RULES = {"@tokenizers": "spacy.Tokenizer.v1"}


def read(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
    try:
        docs = list(DocBin().from_disk(path).get_docs(spacy.blank("xx").vocab))
    except (ValueError, KeyError, TypeError, zlib.error):
        raise SsaError(f"{path} is not a .spacy file, or is cut short. Convert it again.") from None
    sentences, repairs = [], []
    for number, doc in enumerate(docs, 1):
        if DEFAULT_KEY not in doc.spans:
            repairs.append(Repair(str(path), f"doc {number}", "left out a doc without annotation"))
            continue
        record = doc.user_data.get(_RECORD, {})
        sentence = to_record(doc, record.get("id", str(number)))
        sentences.append(replace(sentence, tokens=None) if record.get("raw") else sentence)
    return Reading(tuple(sentences), tuple(repairs))


def write(records: Sequence[Record], path: Path, *, lang: str = "xx") -> tuple[Repair, ...]:
    nlp = blank_pipeline(lang)
    docs, repairs = DocBin(store_user_data=True), []
    for record in records:
        doc = gold_doc(record, nlp)
        repairs += widenings(record, doc, str(path))
        doc.user_data = {_RECORD: {"id": record.id, "raw": record.tokens is None, "lang": lang}}
        docs.add(doc)
    with atomic_write(path) as draft:
        docs.to_disk(draft)
    return tuple(repairs)


def language_of(path: Path) -> str | None:
    """The language that `write` was told."""
    first = next(DocBin().from_disk(path).get_docs(spacy.blank("xx").vocab))
    lang: str | None = first.user_data.get(_RECORD, {}).get("lang")
    return lang


def blank_pipeline(lang: str) -> Language:
    try:
        return spacy.blank(lang)
    except ImportError as error:
        if lang == "ja":
            # Without SudachiPy, its words are read letter by letter.
            return spacy.blank(lang, config={"nlp": {"tokenizer": _RULES}})
        raise SsaError(
            f'spaCy cannot tokenize the language "{lang}" here. Give a code such as "en" or "nb", '
            f'or "xx" for any language. ({str(error)[:200]})'
        ) from None
