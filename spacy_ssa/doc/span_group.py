"""Opinions on a Doc, as one span group: all else is lost by some way of saving or copying a Doc.

The format is described in docs/stored-formats.md.
"""

import json
import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import srsly
from spacy.tokens import Doc, Span, SpanGroup

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.offsets import Fragment, Offsets
from spacy_ssa.core.opinion import ALL_ROLES, ROLES, Opinion, Role, in_text_order

VERSION = 1
DEFAULT_KEY = "opinions"

# How spaCy serializes a span: id, kb_id, label, start, end, start_char, end_char.
_SPAN = struct.Struct(">QQQllll")


def write_opinions(
    doc: Doc,
    opinions: Iterable[Opinion],
    key: str = DEFAULT_KEY,
    *,
    roles: frozenset[Role] = ALL_ROLES,
) -> None:
    """Replace the doc's opinions. Each phrase grows to whole tokens."""
    spans = []
    for opinion in in_text_order(snap(doc, opinion) for opinion in opinions):
        if not opinion.expression:
            raise SsaError("An opinion's expression is only whitespace. Select its words.")
        own = [
            span for role in ROLES[::-1] for span in phrase_spans(doc, opinion.phrase(role), role)
        ]
        labelled = "".join(role[0] for role in ROLES if role in roles)
        head = VERSION, opinion.polarity, opinion.intensity, opinion.score, labelled, _checksum(own)
        own[0].kb_id_ = json.dumps(head, separators=(",", ":"))
        spans += own
    doc.spans[key] = SpanGroup(doc, name=key, attrs={"tokens": _token_hash(doc)}, spans=spans)


def read_opinions(doc: Doc, key: str = DEFAULT_KEY) -> tuple[Opinion, ...] | None:
    """The doc's opinions, or None if it is not annotated. Mends the group after retokenizing."""
    if key not in doc.spans:
        return None
    found: list[tuple[Opinion, int]] = []
    is_stale = False
    for kb_id, label, start, end, start_char, end_char in _stored_spans(doc, key):
        role = doc.vocab.strings[label]
        if kb_id:
            found.append(_read_head(doc.vocab.strings[kb_id], key)[:2])
        if not found or role not in ROLES:
            raise _foreign(key)
        opinion, checksum = found[-1]
        grown = (*opinion.phrase(role), (start_char, end_char))
        found[-1] = replace(opinion, **{role: grown}), checksum  # type: ignore[arg-type]
        is_stale |= end > len(doc) or _characters(doc[start:end]) != (start_char, end_char)
    opinions = tuple(opinion for opinion, _ in found)
    if is_stale:
        write_opinions(doc, opinions, key, roles=labelled_roles(doc, key))
        return read_opinions(doc, key)
    for opinion, checksum in found:
        spans = [span for role in ROLES[::-1] for span in phrase_spans(doc, opinion.phrase(role))]
        if _checksum(spans) != checksum:
            raise SsaError(
                f'The opinions in doc.spans["{key}"] no longer point at their words: the group was '
                "edited, or the doc was retokenized and then copied. Read doc._.opinions once "
                "after retokenizing, which mends them, or run the pipe again."
            )
    return opinions


def labelled_roles(doc: Doc, key: str = DEFAULT_KEY) -> frozenset[Role]:
    """The roles that the doc's gold labels. With no opinions, that is all of them."""
    first = next(_stored_spans(doc, key), None)
    return _read_head(doc.vocab.strings[first[0]], key)[2] if first else ALL_ROLES


def snap(doc: Doc, opinion: Opinion) -> Opinion:
    """The opinion on whole tokens, with sorted fragments that do not overlap."""

    def snap_phrase(offsets: Offsets) -> Offsets:
        joined: list[Fragment] = []
        for start, end in sorted(map(_characters, phrase_spans(doc, offsets))):
            if joined and start < joined[-1][1]:
                start, earlier_end = joined.pop()
                end = max(end, earlier_end)
            joined.append((start, end))
        return tuple(joined)

    return opinion.map_phrases(snap_phrase)


def phrase_spans(doc: Doc, offsets: Offsets, label: str = "") -> tuple[Span, ...]:
    spans = (doc.char_span(start, end, label, alignment_mode="expand") for start, end in offsets)
    return tuple(span for span in spans if span is not None and len(span))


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


def _read_head(kb_id: str, key: str) -> tuple[Opinion, int, frozenset[Role]]:
    try:
        version, *fields = json.loads(kb_id)
        if version <= VERSION:
            polarity, intensity, score, labelled, checksum = fields
    except (TypeError, ValueError):
        raise _foreign(key) from None
    if version > VERSION:
        raise SsaError(
            f'The opinions in doc.spans["{key}"] have format {version}, and this release reads up '
            f"to {VERSION}. Upgrade spacy_ssa."
        )
    opinion = Opinion(expression=(), polarity=polarity, intensity=intensity, score=score)
    return opinion, checksum, frozenset(role for role in ROLES if role[0] in labelled)


def _foreign(key: str) -> SsaError:
    return SsaError(
        f'doc.spans["{key}"] holds spans that are not opinions. Assign to doc._.opinions rather '
        'than to the group, or give the pipe another "spans_key".'
    )
