"""The gold opinions of a training example, on the tokens of its segments."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from spacy.tokens import Doc
from spacy.training import Example

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.indexed import TokenOpinion, to_indices
from spacy_ssa.core.opinion import ROLES, Opinion, Role
from spacy_ssa.doc.segments import Segment, segments
from spacy_ssa.doc.span_group import labelled_roles, read_opinions
from spacy_ssa.model.layers import Batch


class Share(NamedTuple):
    """A segment's opinions, and the role of each of their phrases that lies in another segment.

    Such a role counts as not labelled there, or the parser would learn that it is absent.
    """

    opinions: tuple[TokenOpinion, ...]
    elsewhere: tuple[Role, ...]


def gold_opinions(example: Example, key: str) -> tuple[Opinion, ...]:
    reference = example.reference
    opinions = read_opinions(reference, key)
    if opinions is None:
        raise SsaError(
            f'The example "{reference.text[:60]}" is not annotated. Assign its reference doc\'s '
            f"`._.{key}`, with [] for no opinions. spacy.Corpus.v1 drops opinions under "
            '"max_length" and "gold_preproc": turn those off, or read with spacy_ssa.Corpus.v1.'
        )
    if opinions and reference.text.rstrip() != example.predicted.text.rstrip():
        raise SsaError(
            f'The two docs of the example "{reference.text[:60]}" have different texts, so the '
            "opinions cannot be aligned. Make the predicted doc from the reference's text."
        )
    return opinions


def gold_batch(example: Example, key: str) -> Batch:
    doc = example.predicted
    if not (parts := segments(doc)):
        return Batch([doc], [parts], [])
    shares = by_segment(gold_opinions(example, key), parts)
    return to_batch(doc, parts, shares, labelled_roles(example.reference, key))


def to_batch(
    doc: Doc, parts: list[Segment], shares: Sequence[Share], roles: frozenset[Role]
) -> Batch:
    sentences = [
        replace(part.sentence(doc), opinions=share.opinions, roles=roles - set(share.elsewhere))
        for part, share in zip(parts, shares, strict=True)
    ]
    return Batch([doc], [parts], sentences)


def by_segment(opinions: Sequence[Opinion], parts: Sequence[Segment]) -> list[Share]:
    """An opinion goes to the segment where its expression starts, and keeps what lies in that.

    A partial label goes to its target's segment, or without a target, to every one.
    """
    found: list[list[TokenOpinion]] = [[] for _ in parts]
    elsewhere: list[list[Role]] = [[] for _ in parts]
    for opinion in opinions:
        anchor: Role = "expression" if opinion.expression else "target"
        if not (phrase := opinion.phrase(anchor)):
            for labels in found:
                labels.append(TokenOpinion(expression=(), polarity=opinion.polarity))
            continue
        place = bisect_right(parts, phrase[0][0], key=lambda part: part.offsets[-1][1])
        if place < len(parts) and (own := to_indices(opinion, parts[place].offsets)).phrase(anchor):
            found[place].append(own)
            elsewhere[place] += (r for r in ROLES if opinion.phrase(r) and not own.phrase(r))
    return [
        Share(tuple(dict.fromkeys(own)), tuple(roles))
        for own, roles in zip(found, elsewhere, strict=True)
    ]
