"""Tokens for raw text where spaCy is not at hand: in scores, and in formats that need tokens."""

import re
from collections.abc import Iterable
from itertools import pairwise
from unicodedata import category, east_asian_width

from spacy_ssa.core.offsets import Fragment, Offsets
from spacy_ssa.core.opinion import ROLES, Opinion

UNSPACED = r"\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
"""The letters of Chinese and Japanese, for a character class of a regular expression."""


def words_and_marks(text: str) -> Offsets:
    """Each run of letters and digits, and each other character but whitespace."""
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


def cut_at_phrases(tokens: Offsets, opinions: Iterable[Opinion]) -> Offsets:
    """Cut each token in which a phrase starts or ends."""
    edges = {
        edge
        for opinion in opinions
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


def locate(words: Iterable[str], text: str) -> Offsets | None:
    """Where each word stands, or None unless the text is these words with only whitespace added."""
    tokens = []
    end = 0
    for word in words:
        while text[end : end + 1].isspace():
            end += 1
        if not text.startswith(word, end):
            return None
        tokens.append((end, end + len(word)))
        end += len(word)
    return None if text[end:].strip() else tuple(tokens)
