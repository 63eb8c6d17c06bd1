"""Unit vectors for short phrases: by their meaning, or without an encoder, by their words."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve
from scipy.sparse import csr_array

from spacy_ssa.analysis.things import stems

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]

MOST_EMBEDDED = 6000
_MOST_WORDS, _RIDGE = 3500, 0.1
_WIDTH = 1024


def by_words(lang: str) -> Embed:
    """Phrases are alike as far as they share lemmas."""

    def embed(phrases: Sequence[str]) -> Vectors:
        vectors = np.zeros((len(phrases), _WIDTH), dtype=np.float32)
        for row, phrase in enumerate(phrases):
            for code in (crc32(stem.encode()) for stem in stems(phrase, lang)):
                # Three places each, so that two words that collide in one are not alike.
                vectors[row, [(code >> shift) % _WIDTH for shift in (0, 10, 20)]] += 1
        return unit(vectors)

    return embed


def in_chunks(phrases: Sequence[str], embed: Embed) -> Iterator[Vectors]:
    """In bounded time. The first chunk is embedded, and the others are estimated from their words.

    A ridge regression on the first gives each word its vector. Embedding the words by themselves
    would not do: their mean lies near every vague phrase. An unsure estimate stays short.
    """
    own = phrases[:MOST_EMBEDDED]
    yield (vectors := embed(own))
    if len(own) == len(phrases):
        return
    counts = Counter(word for phrase in own for word in phrase.split())
    numbers = {word: n for n, (word, _) in enumerate(counts.most_common(_MOST_WORDS))}
    bags = _bags(own, numbers)
    gram = (bags.T @ bags).toarray() + _RIDGE * np.eye(len(numbers), dtype=np.float32)
    words = solve(gram, bags.T @ vectors, assume_a="pos")
    for start in range(len(own), len(phrases), MOST_EMBEDDED):
        estimates = _bags(phrases[start : start + MOST_EMBEDDED], numbers) @ words
        yield estimates / np.maximum(np.linalg.norm(estimates, axis=1, keepdims=True), 1)


def _bags(phrases: Sequence[str], numbers: Mapping[str, int]) -> csr_array:
    """RETURNS: (n_phrases, n_words)"""
    cells = [
        (len(words) ** -0.5, row, numbers[word])
        for row, words in enumerate(map(str.split, phrases))
        for word in words
        if word in numbers
    ]
    weights, *places = np.array(cells, dtype=np.float32).reshape(-1, 3).T
    return csr_array((weights, np.array(places, dtype=np.int64)), (len(phrases), len(numbers)))


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled
