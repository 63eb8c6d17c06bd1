"""Between records of annotated text and Docs."""

import re
from contextlib import suppress
from functools import cache
from itertools import pairwise, starmap
from typing import Any

import spacy
from spacy.language import Language
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc

from spacy_ssa.core.errors import Repair
from spacy_ssa.core.offsets import quote
from spacy_ssa.core.opinion import ROLES
from spacy_ssa.core.record import Analysis, Record
from spacy_ssa.doc.span_group import (
    DEFAULT_KEY,
    labelled_roles,
    read_opinions,
    snap,
    write_opinions,
)
from spacy_ssa.doc.words import OWN_TOKENS

# Without one, Chinese has even its Latin words cut into letters.
_NEED_PACKAGES = ("ja", "ko", "th", "vi", "zh")
_LONG_RUN = re.compile(r"\S{60,}")
_MARKS = re.compile(r"(?<!:)[\W_]{2}|['’][sS]")


@cache
def tokenizing(lang: str) -> Language:
    """A blank pipeline for the language, or for any language where that would need a package."""
    if lang not in _NEED_PACKAGES:
        with suppress(ImportError):
            return spacy.blank(lang)
    return spacy.blank("xx")


def blank_doc(record: Record, nlp: Language) -> Doc:
    """The record without its opinions, on its own tokens if it has any."""
    doc = _tokenize(record.text, nlp) if record.tokens is None else _own_tokens(record, nlp)
    if record.tokens is not None:
        doc.user_data[OWN_TOKENS] = True
    if (record.whole or record.starts) and not doc.has_annotation("DEP"):
        tokens = record.tokens or ()
        starts = {tokens[number][0] for number in record.starts if tokens}
        for token in doc[1:]:
            token.is_sent_start = token.idx in starts
    return doc


def gold_doc(record: Record, nlp: Language, key: str = DEFAULT_KEY) -> Doc:
    doc = blank_doc(record, nlp)
    write_opinions(doc, record.opinions, key, roles=record.roles)
    return doc


def widenings(record: Record, doc: Doc, file: str) -> list[Repair]:
    """The record's spans that do not start and end where the doc's tokens do."""
    quotes = (
        [quote(record.text, version.phrase(role)) for version in pair]
        for pair in zip(record.opinions, snap(doc, record.opinions), strict=True)
        for role in ROLES
    )
    return [
        Repair(file, record.id, "widened a span to whole tokens", f'"{old}" to "{new}"')
        for old, new in quotes
        if old != new
    ]


def to_record(doc: Doc, id: str, key: str = DEFAULT_KEY) -> Record:
    """The record of an annotated doc, with the doc's tokens."""
    tokens = [token for token in doc if not token.is_space]
    places = {token.i: place for place, token in enumerate(tokens)}
    analyses = (
        Analysis(t.lemma_, t.pos_, None if t.head.i == t.i else places.get(t.head.i), t.dep_)
        for t in tokens
    )
    is_analysed = any(map(doc.has_annotation, ("LEMMA", "POS", "DEP")))
    sentences = doc.sents if doc.has_annotation("SENT_START") else ()
    firsts = (next((places[t.i] for t in own if t.i in places), None) for own in sentences)
    starts = tuple(first for first in firsts if first is not None)
    return Record(
        id=id,
        text=doc.text,
        opinions=read_opinions(doc, key) or (),
        tokens=tuple((token.idx, token.idx + len(token)) for token in tokens),
        analyses=tuple(analyses) if is_analysed else None,
        whole=len(starts) == 1,
        starts=starts if len(starts) > 1 else (),
        roles=labelled_roles(doc, key),
    )


def _tokenize(text: str, nlp: Language) -> Doc:
    """spaCy peels marks off a word one by one, in quadratic time, so a long run is cut up first."""
    cuts = [0]
    for run in _LONG_RUN.finditer(text):
        for mark in _MARKS.finditer(text, *run.span()):
            if mark.start() - max(cuts[-1], run.start()) >= 30:
                cuts.append(mark.start())
    if len(cuts) == 1:
        return nlp.make_doc(text)
    docs = [nlp.make_doc(text[start:end]) for start, end in pairwise([*cuts, len(text)])]
    tokens = [token for doc in docs for token in doc]
    return Doc(nlp.vocab, [t.text for t in tokens], [bool(t.whitespace_) for t in tokens])


def _own_tokens(record: Record, nlp: Language) -> Doc:
    """What lies between two tokens, beyond one space, becomes a token too."""
    text, tokens = record.text, record.tokens or ()
    words: list[str] = []
    spaces: list[bool] = []
    numbers, done = [], 0
    for start, end in (*tokens, (len(text), len(text))):
        gap = text[done:start]
        if words and gap.startswith(" "):
            spaces[-1], gap = True, gap[1:]
        new = [word for word in (gap, text[start:end]) if word]
        words += new
        spaces += [False] * len(new)
        numbers.append(len(words) - 1)
        done = end
    if not record.analyses:
        return Doc(nlp.vocab, words, spaces)
    own = dict(zip(numbers, record.analyses, strict=False))
    analyses = [own.get(n, Analysis(word, "SPACE", None, "dep")) for n, word in enumerate(words)]
    columns: dict[str, Any] = {}
    if any(a.lemma for a in record.analyses):
        columns["lemmas"] = [a.lemma for a in analyses]
    if any(a.pos for a in record.analyses):
        columns["pos"] = [a.pos if a.pos in UNIVERSAL_TAGS else "X" for a in analyses]
    if any(a.relation for a in record.analyses):
        # spaCy starts a sentence at each root, so a sentence's other roots hang on its first.
        edges = [0, *(numbers[start] for start in record.starts[1:]), len(words)]
        columns["heads"], columns["deps"] = [], [a.relation or "dep" for a in analyses]
        for inside in starmap(range, pairwise(edges)):
            root = next((n for n in inside if n in own and own[n].head is None), inside[0])
            heads = (None if n == root else analyses[n].head for n in inside)
            columns["heads"] += (root if head is None else numbers[head] for head in heads)
    return Doc(nlp.vocab, words, spaces, **columns)
