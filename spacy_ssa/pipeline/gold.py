"""The gold opinions of a training example, on the tokens of its segments."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from spacy.training import Example

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.indexed import TokenOpinion, TokenSentence, to_indices
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.doc.segments import Segment
from spacy_ssa.doc.span_group import labelled_roles, read_opinions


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


def gold_sentences(example: Example, parts: Sequence[Segment], key: str) -> list[TokenSentence]:
    """An opinion goes to the segment where its expression starts, and keeps what lies in that."""
    assigned = by_segment(gold_opinions(example, key), parts)
    roles = labelled_roles(example.reference, key)
    return [
        replace(part.sentence(example.predicted), opinions=opinions, roles=roles)
        for part, opinions in zip(parts, assigned, strict=True)
    ]


def by_segment(
    opinions: Sequence[Opinion], parts: Sequence[Segment]
) -> list[tuple[TokenOpinion, ...]]:
    found: list[list[TokenOpinion]] = [[] for _ in parts]
    for opinion in opinions:
        place = bisect_right(parts, opinion.expression[0][0], key=lambda part: part.offsets[-1][1])
        if place < len(parts) and (own := to_indices(opinion, parts[place].offsets)).expression:
            found[place].append(own)
    return [tuple(dict.fromkeys(own)) for own in found]
