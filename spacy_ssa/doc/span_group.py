"""Opinions on a Doc, as one span group: all else is lost by some way of saving or copying a Doc.

The format is described in docs/stored-formats.md.
"""

import json
import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import srsly
from spacy.tokens import Doc, Span, SpanGroup

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.offsets import Fragment, Offsets, covered_tokens
from spacy_ssa.core.opinion import ALL_ROLES, ROLES, Opinion, Role, in_text_order
from spacy_ssa.doc.words import doc_words

VERSION = 2
"""An opinion that version 1 can hold is still written in that."""
DEFAULT_KEY = "opinions"

_WHOLE_TEXT = "text"
# How spaCy serializes a span: id, kb_id, label, start, end, start_char, end_char.
_SPAN = struct.Struct(">QQQllll")


class _Head(NamedTuple):
    """`margins` are the characters that each span has before and after its fragment."""

    opinion: Opinion
    checksum: int
    roles: frozenset[Role]
    margins: Iterator[Sequence[int]]


def write_opinions(
    doc: Doc,
    opinions: Iterable[Opinion],
    key: str = DEFAULT_KEY,
    *,
    roles: frozenset[Role] = ALL_ROLES,
) -> None:
    """Replace the doc's opinions. Each phrase grows to whole words."""
    spans = []
    labelled = "".join(role[0] for role in ROLES if role in roles)
    for opinion in in_text_order(snap(doc, opinions)):
        if not opinion.expression and "expression" in roles:
            raise SsaError("An opinion's expression is only whitespace. Select its words.")
        own = _spans_of(doc, opinion)
        head = [1, opinion.polarity, opinion.intensity, opinion.score, labelled, _checksum(own)]
        fragments = (fragment for role in ROLES[::-1] for fragment in opinion.phrase(role))
        pairs = zip(fragments, own, strict=False)
        margins = [(start - span.start_char, span.end_char - end) for (start, end), span in pairs]
        if any(map(any, margins)) or not opinion.expression:
            head = [VERSION, *head[1:], margins]
        own[0].kb_id_ = json.dumps(head, separators=(",", ":"))
        spans += own
    doc.spans[key] = SpanGroup(doc, name=key, attrs={"tokens": _token_hash(doc)}, spans=spans)


def read_opinions(doc: Doc, key: str = DEFAULT_KEY) -> tuple[Opinion, ...] | None:
    """The doc's opinions, or None if it is not annotated. Mends the group after retokenizing."""
    if key not in doc.spans:
        return None
    opinions: list[Opinion] = []
    heads: list[_Head] = []
    is_stale = False
    for kb_id, label, start, end, start_char, end_char in _stored_spans(doc, key):
        role = doc.vocab.strings[label]
        if kb_id:
            heads.append(_read_head(doc.vocab.strings[kb_id], key))
            opinions.append(heads[-1].opinion)
        if not heads or role not in (*ROLES, _WHOLE_TEXT):
            raise _foreign(key)
        if role in ROLES:
            left, right = next(heads[-1].margins, (0, 0))
            grown = (*opinions[-1].phrase(role), (start_char + left, end_char - right))
            opinions[-1] = replace(opinions[-1], **{role: grown})  # type: ignore[arg-type]
        is_stale |= end > len(doc) or _characters(doc[start:end]) != (start_char, end_char)
    if is_stale:
        write_opinions(doc, opinions, key, roles=labelled_roles(doc, key))
        return read_opinions(doc, key)
    for opinion, head in zip(opinions, heads, strict=True):
        if _checksum(_spans_of(doc, opinion)) != head.checksum:
            raise SsaError(
                f'The opinions in doc.spans["{key}"] no longer point at their words: the group was '
                "edited, or the doc was retokenized and then copied. Read doc._.opinions once "
                "after retokenizing, which mends them, or run the pipe again."
            )
    return tuple(opinions)


def labelled_roles(doc: Doc, key: str = DEFAULT_KEY) -> frozenset[Role]:
    """The roles that the doc's gold labels. With no opinions, that is all of them."""
    first = next(_stored_spans(doc, key), None)
    return _read_head(doc.vocab.strings[first[0]], key).roles if first else ALL_ROLES


def snap(doc: Doc, opinions: Iterable[Opinion]) -> list[Opinion]:
    """The opinions on whole words, with sorted fragments that do not overlap.

    A word is a token, unless markup or a missing space has made one token of several.
    """

    @cache
    def words() -> Offsets:
        return tuple((word.start, word.end) for word in doc_words(doc))

    def grow(fragment: Fragment) -> Iterator[Fragment]:
        for tokens in map(_characters, phrase_spans(doc, (fragment,))):
            own = () if tokens == fragment else covered_tokens(words(), (fragment,))
            yield (words()[own[0]][0], words()[own[-1]][1]) if own else tokens

    def snap_phrase(offsets: Offsets) -> Offsets:
        joined: list[Fragment] = []
        for start, end in sorted(grown for fragment in offsets for grown in grow(fragment)):
            if joined and start < joined[-1][1]:
                start, earlier_end = joined.pop()
                end = max(end, earlier_end)
            joined.append((start, end))
        return tuple(joined)

    return [opinion.map_phrases(snap_phrase) for opinion in opinions]


def phrase_spans(doc: Doc, offsets: Offsets, label: str = "") -> tuple[Span, ...]:
    spans = (doc.char_span(start, end, label, alignment_mode="expand") for start, end in offsets)
    return tuple(span for span in spans if span is not None and len(span))


def _spans_of(doc: Doc, opinion: Opinion) -> list[Span]:
    """A partial label with no phrase at all is on the whole text."""
    spans = [span for role in ROLES[::-1] for span in phrase_spans(doc, opinion.phrase(role), role)]
    return spans or [Span(doc, 0, len(doc), _WHOLE_TEXT)]


def _stored_spans(doc: Doc, key: str) -> Iterator[tuple[int, ...]]:
    """YIELDS: Each span's kb_id, label, start, end, start_char and end_char."""
    group = doc.spans[key]
    if group.attrs.get("tokens") == _token_hash(doc):
        return ((s.kb_id, s.label, s.start, s.end, s.start_char, s.end_char) for s in group)
    # Retokenizing leaves a group's token indices stale. Only its bytes, which are slow to get,
    # give the true characters.
    return (_SPAN.unpack(span)[1:] for span in srsly.msgpack_loads(group.to_bytes())["spans"])


def _token_hash(doc: Doc) -> int:
    return zlib.crc32(doc.to_array(["IDX", "LENGTH"]).tobytes())


def _characters(span: Span) -> Fragment:
    return span.start_char, span.end_char


def _checksum(spans: Sequence[Span]) -> int:
    """One byte, because spaCy keeps every distinct `kb_id` for good."""
    return zlib.crc32("".join(span.text for span in spans).encode(errors="replace")) & 0xFF


def _read_head(kb_id: str, key: str) -> _Head:
    try:
        version, *fields = json.loads(kb_id)
        if version <= VERSION:
            polarity, intensity, score, labelled, checksum, margins = fields + [[]] * (version < 2)
    except (TypeError, ValueError):
        raise _foreign(key) from None
    if version > VERSION:
        raise SsaError(
            f'The opinions in doc.spans["{key}"] have format {version}, and this release reads up '
            f"to {VERSION}. Upgrade spacy_ssa."
        )
    opinion = Opinion(expression=(), polarity=polarity, intensity=intensity, score=score)
    roles = frozenset(role for role in ROLES if role[0] in labelled)
    return _Head(opinion, checksum, roles, iter(margins))


def _foreign(key: str) -> SsaError:
    return SsaError(
        f'doc.spans["{key}"] holds spans that are not opinions. Assign to doc._.opinions rather '
        'than to the group, or give the pipe another "spans_key".'
    )
