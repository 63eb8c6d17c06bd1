"""The tokens that scores count, and how a phrase selects them."""

import re
from bisect import bisect_left
from operator import itemgetter

from spacy_ssa.core.indexed import Indices
from spacy_ssa.core.offsets import Offsets, space_tokens
from spacy_ssa.core.record import Record
from spacy_ssa.core.tokens import cut_at_phrases, words_and_marks


def scoring_tokens(gold: Record) -> Offsets:
    """The gold's own tokens, or else its words and marks, cut where a gold phrase starts or ends.

    Predictions have no say, so every system and every threshold is measured in the same units.
    """
    tokens = words_and_marks(gold.text) if gold.tokens is None else gold.tokens
    return cut_at_phrases(tokens, gold.opinions)


def official_tokens(gold: Record) -> Offsets:
    """SemEval's scorer also counts an empty token between two spaces."""
    spaced = space_tokens(gold.text)
    if gold.tokens not in (None, spaced):
        return gold.tokens or ()
    empty = ((match.end(), match.end()) for match in re.finditer(" (?= )", gold.text))
    return tuple(sorted((*spaced, *empty)))


def official_indices(tokens: Offsets, offsets: Offsets) -> Indices:
    """The tokens that SemEval's scorer selects.

    A fragment that starts inside a token selects nothing, and one that ends inside a token runs to
    the end of the sentence.
    """
    indices: set[int] = set()
    for start, end in offsets:
        first = bisect_left(tokens, start, key=itemgetter(0))
        if first == len(tokens) or tokens[first][0] != start:
            continue
        ends = (index + 1 for index in range(first, len(tokens)) if tokens[index][1] == end)
        indices.update(range(first, next(ends, len(tokens))))
    return tuple(sorted(indices))
