"""The XML of SemEval-2014 task 4, of its sequels in 2015 and 2016, and of MAMS.

It labels targets and their polarities, but no expressions. Categories are not read: a label on a
category alone becomes one on the whole text.
"""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Reading, Record
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions
from spacy_ssa.formats.partial_labels import labels_on, partial_record
from spacy_ssa.formats.record_loop import UNCHECKED, BadRecord, Log, read_records
from spacy_ssa.formats.results.phrases import read_phrase
from spacy_ssa.formats.text import read_text


def read(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
    try:
        root = fromstring(read_text(path, options.encoding).lstrip())
    except ParseError as error:
        raise SsaError(
            f"{path} is not valid XML ({error}). Correct it, or copy it again."
        ) from None
    # In subtask 2 of 2016, the labels are on whole reviews.
    items = root.findall("Review[Opinions]") or list(root.iter("sentence"))
    has_targets = any(_words(label) for item in items for label in _labels(item))

    def parse(item: Element, position: str, log: Log) -> Record | None:
        id = log.identify(item.get("id", item.get("rid")), position)
        if item.get("OutOfScope", "").lower() == "true":
            log.note(UNCHECKED, "it is out of scope")
            return None
        text = " ".join(part.text or "" for part in item.iter("text"))
        if not text.strip():
            raise BadRecord("it has no <text>")
        opinions = [opinion for label in _labels(item) for opinion in _read_label(text, label, log)]
        return partial_record(id, text, opinions, has_targets=has_targets, log=log)

    places = ((f"{item.tag.lower()} {number}", item) for number, item in enumerate(items, start=1))
    return read_records(path, places, parse, options)


def _labels(item: Element) -> Iterator[Element]:
    yield from item.findall("aspectTerms/aspectTerm") or item.findall("*/aspectCategory")
    yield from item.findall("Opinions/Opinion")


def _words(label: Element) -> str:
    words = label.get("term", label.get("target", ""))
    return "" if words == "NULL" else words


def _read_label(text: str, label: Element, log: Log) -> list[Opinion]:
    offsets = f"{label.get('from', '')} {label.get('to', '')}"
    return labels_on(
        read_phrase(text, _words(label), offsets, "target", log), label.get("polarity")
    )
