"""Turning records into training examples."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_ssa.core.errors import Repair
from spacy_ssa.core.offsets import shift
from spacy_ssa.core.opinion import Opinion, Role
from spacy_ssa.core.record import Record
from spacy_ssa.doc.records import blank_doc, widenings
from spacy_ssa.doc.segments import Segment, segments
from spacy_ssa.doc.span_group import write_opinions
from spacy_ssa.model.layers import Batch
from spacy_ssa.pipeline.gold import Share, by_segment, gold_batch, to_batch


class Prepared(NamedTuple):
    """Examples, each one's gold as the pipe would read it, and what was changed on the way."""

    examples: list[Example]
    gold: list[Batch]
    repairs: list[Repair]


def to_examples(records: Iterable[Record], nlp: Language, key: str) -> list[Example]:
    return [_example(blank_doc(r, nlp), r.opinions, r.roles, key) for r in records]


def sentence_examples(records: Iterable[Record], nlp: Language, key: str, file: str) -> Prepared:
    """An example for each sentence, cut as the pipe would.

    A text with partial labels stays whole, as they may be on all of it.
    """
    examples, gold, repairs = prepared = Prepared([], [], [])
    for record in records:
        if not record.roles & {"expression", "target"} and not record.opinions:
            continue
        doc = blank_doc(record, nlp)
        parts = segments(doc)
        shares = by_segment(record.opinions, parts)
        repairs += widenings(record, doc, file)
        repairs += (
            Repair(file, record.id, f"masked a {role} that lies in another sentence")
            for share in shares
            for role in share.elsewhere
        )
        shares_token = any(a.numbers[-1] >= b.numbers[0] for a, b in pairwise(parts))
        if len(parts) < 2 or shares_token or record.is_partial:
            examples.append(_example(doc, record.opinions, record.roles, key))
            gold.append(to_batch(doc, parts, shares, record.roles))
        else:
            for example in _by_sentence(doc, parts, shares, record.roles, key):
                examples.append(example)
                gold.append(gold_batch(example, key))
    return prepared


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
        opinions = [part.locate(o).map_phrases(move) for o in share.opinions]
        yield _example(own, opinions, roles - set(share.elsewhere), key)


def _example(doc: Doc, opinions: Iterable[Opinion], roles: frozenset[Role], key: str) -> Example:
    reference = doc.copy()
    write_opinions(reference, opinions, key, roles=roles)
    return Example(doc, reference)
