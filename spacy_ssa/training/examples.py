"""Turning records into training examples."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_ssa.core.errors import Repair
from spacy_ssa.core.indexed import to_offsets
from spacy_ssa.core.offsets import shift
from spacy_ssa.core.opinion import Opinion, Role
from spacy_ssa.core.record import Record
from spacy_ssa.doc.records import blank_doc, widenings
from spacy_ssa.doc.segments import Segment, segments
from spacy_ssa.doc.span_group import write_opinions
from spacy_ssa.pipeline.gold import Share, by_segment


def to_examples(records: Iterable[Record], nlp: Language, key: str) -> list[Example]:
    return [_example(blank_doc(r, nlp), r.opinions, r.roles, key) for r in records]


def sentence_examples(
    records: Iterable[Record], nlp: Language, key: str, file: str
) -> tuple[list[Example], list[Repair]]:
    """An example for each sentence, cut as the pipe would, and what that changed in the gold."""
    examples, repairs = [], []
    for record in records:
        doc = blank_doc(record, nlp)
        parts = segments(doc)
        shares = by_segment(record.opinions, parts)
        repairs += widenings(record, doc, file)
        repairs += (
            Repair(file, record.id, f"masked a {role} that lies in another sentence")
            for share in shares
            for role in share.elsewhere
        )
        if len(parts) < 2 or any(a.numbers[-1] >= b.numbers[0] for a, b in pairwise(parts)):
            examples.append(_example(doc, record.opinions, record.roles, key))
        else:
            examples += _by_sentence(doc, parts, shares, record.roles, key)
    return examples, repairs


def _by_sentence(
    doc: Doc, parts: Sequence[Segment], shares: Sequence[Share], roles: frozenset[Role], key: str
) -> Iterator[Example]:
    # Without these, each sentence would read the whole doc again.
    head = list(doc._get_array_attrs())
    array = doc.to_array(head)
    for part, share in zip(parts, shares, strict=True):
        span = doc[part.numbers[0] : part.numbers[-1] + 1]
        own = span.as_doc(copy_user_data=True, array_head=head, array=array)  # type: ignore[call-arg]
        if not own.has_annotation("DEP"):
            for token in own[1:]:
                token.is_sent_start = False
        move = partial(shift, by=-span.start_char)
        opinions = [to_offsets(o, part.offsets).map_phrases(move) for o in share.opinions]
        yield _example(own, opinions, roles - set(share.elsewhere), key)


def _example(doc: Doc, opinions: Iterable[Opinion], roles: frozenset[Role], key: str) -> Example:
    reference = doc.copy()
    write_opinions(reference, opinions, key, roles=roles)
    return Example(doc, reference)
