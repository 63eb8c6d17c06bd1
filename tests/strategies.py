"""Hypothesis strategies that several test files share."""

from hypothesis import strategies as st

from spacy_ssa.core.offsets import token_offsets
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.tokens import words_and_marks


def opinions_over(n_tokens, kind, phrase, **fields):
    """`phrase` turns a set of token indices into a phrase of that `kind` of opinion."""

    def phrases(min_size):
        return st.sets(st.integers(0, n_tokens - 1), min_size=min_size).map(phrase)

    return st.builds(
        kind,
        holder=phrases(0),
        target=phrases(0),
        expression=phrases(1),
        polarity=st.sampled_from(["Positive", "très bien"]),
        intensity=st.sampled_from([None, "Strong"]),
        **fields,
    )


def opinions_in(text, **fields):
    tokens = words_and_marks(text)
    return opinions_over(len(tokens), Opinion, lambda own: token_offsets(tokens, own), **fields)
