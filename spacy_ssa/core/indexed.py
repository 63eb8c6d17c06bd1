"""Opinions in token indices, as graphs, parsers and metrics see them."""

from collections.abc import Sequence
from dataclasses import dataclass

from spacy_ssa.core.offsets import Fragment, covered_tokens, token_offsets
from spacy_ssa.core.opinion import ALL_ROLES, Opinion, Role

Indices = tuple[int, ...]
"""The sorted token indices of one phrase, from 0. `()` is an absent phrase."""


@dataclass(frozen=True, slots=True, kw_only=True)
class TokenOpinion:
    expression: Indices
    polarity: str
    target: Indices = ()
    holder: Indices = ()
    intensity: str | None = None
    score: float | None = None

    def phrase(self, role: Role) -> Indices:
        indices: Indices = getattr(self, role)
        return indices


@dataclass(frozen=True, slots=True)
class TokenSentence:
    """A sentence without its words. Outside training it has no opinions.

    roles: The roles that were labelled.
    heads: Each token's syntactic head, or None for a root. None as a whole when there is no syntax.
    relations: Each token's syntactic relation, when there is syntax.
    """

    n_tokens: int
    opinions: tuple[TokenOpinion, ...] = ()
    roles: frozenset[Role] = ALL_ROLES
    heads: tuple[int | None, ...] | None = None
    relations: tuple[str, ...] | None = None


@dataclass(frozen=True, slots=True)
class Words:
    """A sentence as encoders read it. `spaces` is True where whitespace follows a word.

    `lemmas` and `tags` are None when the text has none.
    """

    words: tuple[str, ...]
    spaces: tuple[bool, ...]
    lemmas: tuple[str, ...] | None = None
    tags: tuple[str, ...] | None = None


def to_indices(opinion: Opinion, tokens: Sequence[Fragment]) -> TokenOpinion:
    """Snap each phrase outwards to whole tokens."""
    return TokenOpinion(
        holder=covered_tokens(tokens, opinion.holder),
        target=covered_tokens(tokens, opinion.target),
        expression=covered_tokens(tokens, opinion.expression),
        polarity=opinion.polarity,
        intensity=opinion.intensity,
        score=opinion.score,
    )


def to_offsets(opinion: TokenOpinion, tokens: Sequence[Fragment]) -> Opinion:
    return Opinion(
        holder=token_offsets(tokens, opinion.holder),
        target=token_offsets(tokens, opinion.target),
        expression=token_offsets(tokens, opinion.expression),
        polarity=opinion.polarity,
        intensity=opinion.intensity,
        score=opinion.score,
    )
