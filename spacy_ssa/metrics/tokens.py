"""The tokens that scores count, and how a phrase selects them."""

import re
from bisect import bisect_left
from itertools import pairwise
from operator import itemgetter
from unicodedata import category, east_asian_width

from spacy_ssa.core.indexed import Indices
from spacy_ssa.core.offsets import Fragment, Offsets, space_tokens
from spacy_ssa.core.opinion import ROLES
from spacy_ssa.core.sentence import Sentence


def scoring_tokens(gold: Sentence) -> Offsets:
    """The gold's own tokens, or else its words and marks, cut where a gold phrase starts or ends.

    Predictions have no say, so every system and every threshold is measured in the same units.
    """
    tokens = _words_and_marks(gold.text) if gold.tokens is None else gold.tokens
    edges = {
        edge
        for opinion in gold.opinions
        for role in ROLES
        for fragment in opinion.phrase(role)
        for edge in fragment
    }
    cuts = sorted(edges.difference(*tokens))
    if not cuts:
        return tokens
    return tuple(
        piece
        for start, end in tokens
        for piece in pairwise([start, *(cut for cut in cuts if start < cut < end), end])
    )


def official_tokens(gold: Sentence) -> Offsets:
    return space_tokens(gold.text) if gold.tokens is None else gold.tokens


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


def _words_and_marks(text: str) -> Offsets:
    tokens: list[Fragment] = []
    for match in re.finditer(r"\S+", text):
        if match[0].isascii() and match[0].isalnum():
            tokens.append(match.span())
            continue
        in_word = False
        for index, character in enumerate(match[0], match.start()):
            kind = category(character)[0]
            # Chinese and Japanese have no spaces, so each wide character counts as a word.
            is_letter = kind in "LN" and east_asian_width(character) != "W"
            if (is_letter and in_word) or (kind == "M" and index > match.start()):
                tokens[-1] = (tokens[-1][0], index + 1)
            else:
                tokens.append((index, index + 1))
                in_word = is_letter
    return tuple(tokens)
