"""Between records of annotated text and Docs."""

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


def blank_doc(record: Record, nlp: Language) -> Doc:
    """The record without its opinions, on its own tokens if it has any."""
    doc = nlp.make_doc(record.text) if record.tokens is None else _own_tokens(record, nlp)
    if record.whole and not doc.has_annotation("DEP"):
        for token in doc[1:]:
            token.is_sent_start = False
    return doc


def gold_doc(record: Record, nlp: Language, key: str = DEFAULT_KEY) -> Doc:
    doc = blank_doc(record, nlp)
    write_opinions(doc, record.opinions, key, roles=record.roles)
    return doc


def widenings(record: Record, doc: Doc, file: str) -> list[Repair]:
    """The record's spans that do not start and end where the doc's tokens do."""
    quotes = (
        [quote(record.text, version.phrase(role)) for version in (opinion, snap(doc, opinion))]
        for opinion in record.opinions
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
    return Record(
        id=id,
        text=doc.text,
        opinions=read_opinions(doc, key) or (),
        tokens=tuple((token.idx, token.idx + len(token)) for token in tokens),
        analyses=tuple(analyses) if doc.has_annotation("DEP") else None,
        whole=doc.has_annotation("SENT_START") and sum(1 for _ in doc.sents) == 1,
        roles=labelled_roles(doc, key),
    )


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
    # spaCy starts a sentence at each root, so all but the first root hang on that one.
    root = next((n for n, analysis in own.items() if analysis.head is None), numbers[0])
    analyses = [own.get(n, Analysis(word, "SPACE", None, "dep")) for n, word in enumerate(words)]
    return Doc(
        nlp.vocab,
        words,
        spaces,
        lemmas=[a.lemma for a in analyses],
        pos=[a.pos if a.pos in UNIVERSAL_TAGS else "X" for a in analyses],
        heads=[
            root if a.head is None or n == root else numbers[a.head] for n, a in enumerate(analyses)
        ],
        deps=[a.relation or "dep" for a in analyses],
    )
