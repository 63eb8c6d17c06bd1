"""`Doc._.opinions`, and what is derived from it. Importing this module registers them."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.offsets import Offsets
from spacy_ssa.core.opinion import ROLES, Opinion
from spacy_ssa.core.overall import Overall, overall
from spacy_ssa.doc.span_group import (
    DEFAULT_KEY,
    phrase_spans,
    read_opinions,
    snap,
    write_opinions,
)
from spacy_ssa.doc.span_index import SpanIndex


@dataclass(frozen=True, slots=True)
class Phrase:
    """A holder, target or expression. It has several spans if it is discontinuous."""

    text: str
    offsets: Offsets
    spans: tuple[Span, ...] = field(compare=False, repr=False)

    def __str__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        return {"text": self.text, "offsets": [list(pair) for pair in self.offsets]}


@dataclass(frozen=True, slots=True)
class DocOpinion:
    """Who (`holder`) feels how (`expression`, `polarity`) about what (`target`).

    Only a partial label in gold has no expression.
    """

    holder: Phrase | None
    target: Phrase | None
    expression: Phrase | None
    polarity: str
    intensity: str | None
    score: float | None

    def to_dict(self) -> dict[str, Any]:
        return {
            **{role: (phrase := getattr(self, role)) and phrase.to_dict() for role in ROLES},
            "polarity": self.polarity,
            "intensity": self.intensity,
            "score": self.score,
        }


def register(key: str) -> None:
    """Make `Doc._.KEY`, `Span._.KEY` and their kin show the opinions stored under that key."""
    if not Doc.has_extension(key):
        Doc.set_extension(key, getter=partial(_of_doc, key), setter=partial(_assign, key))
    getters: list[tuple[Any, str, Callable[..., Any]]] = [
        (Span, key, partial(_of_span, SpanIndex.inside)),
        (Span, f"{key}_about", partial(_of_span, SpanIndex.about)),
        (Doc, f"{key}_overall", _overall),
        (Span, f"{key}_overall", _overall),
    ]
    for owner, name, getter in getters:
        if not owner.has_extension(name):
            owner.set_extension(name, getter=partial(getter, key))


def _of_doc(key: str, doc: Doc) -> tuple[DocOpinion, ...] | None:
    opinions = read_opinions(doc, key)
    return None if opinions is None else tuple(_on_doc(doc, opinion) for opinion in opinions)


def _of_span(
    find: Callable[[SpanIndex, Span], list[Opinion]], key: str, span: Span
) -> tuple[DocOpinion, ...] | None:
    if (index := _index(span.doc, key)) is None:
        return None
    return tuple(_on_doc(span.doc, opinion) for opinion in find(index, span))


def _overall(key: str, text: Doc | Span) -> Overall | None:
    if isinstance(text, Doc):
        opinions = read_opinions(text, key)
        return None if opinions is None else overall(opinions)
    index = _index(text.doc, key)
    return None if index is None else overall(index.inside(text))


def _index(doc: Doc, key: str) -> SpanIndex | None:
    if key not in doc.spans:
        return None
    return _read_once(doc.spans[key], key, len(doc.spans[key]), len(doc))


@lru_cache(maxsize=1)
def _read_once(group: SpanGroup, key: str, *sizes: int) -> SpanIndex:
    """Keeps a loop over a long doc's sentences linear. A group does not keep its doc alive."""
    return SpanIndex(read_opinions(group.doc, key) or ())


def _assign(key: str, doc: Doc, values: Iterable[DocOpinion | Mapping[str, Any]] | None) -> None:
    if values is None:
        doc.spans.pop(key, None)
        return
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise SsaError(f"Assign doc._.{key} a list of opinions or of their dicts, or None.")
    text = doc.text
    dicts = (value.to_dict() if isinstance(value, DocOpinion) else value for value in values)
    opinions = [Opinion.from_dict(data, text) for data in dicts]
    for opinion, snapped in zip(opinions, snap(doc, opinions), strict=True):
        for role in ROLES:
            if snapped.phrase(role) != tuple(sorted(opinion.phrase(role))):
                warnings.warn(
                    f"The {role} at {opinion.phrase(role)} is not made of whole tokens. "
                    f"It is stored as {snapped.phrase(role)}.",
                    stacklevel=3,
                )
    write_opinions(doc, opinions, key)


def _on_doc(doc: Doc, opinion: Opinion) -> DocOpinion:
    def phrase(role: str, offsets: Offsets) -> Phrase:
        spans = phrase_spans(doc, offsets, role)
        pairs = zip(spans, offsets, strict=True)
        words = (span.text[a - span.start_char : b - span.start_char] for span, (a, b) in pairs)
        return Phrase(" ".join(words), offsets, spans)

    return DocOpinion(
        holder=phrase("holder", opinion.holder) if opinion.holder else None,
        target=phrase("target", opinion.target) if opinion.target else None,
        expression=phrase("expression", opinion.expression) if opinion.expression else None,
        polarity=opinion.polarity,
        intensity=opinion.intensity,
        score=opinion.score,
    )


register(DEFAULT_KEY)
