"""Unit vectors for short phrases: by their meaning, or without an encoder, by their words."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from spacy_ssa.analysis.things import stems

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]

_MOST_PHRASES, _MOST_WORDS, _CHUNK = 12_000, 8000, 2000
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
    """In bounded time: past the first phrases, each is the mean of its words' vectors."""
    own, rest = phrases[:_MOST_PHRASES], phrases[_MOST_PHRASES:]
    yield from (embed(own[start : start + _CHUNK]) for start in range(0, len(own), _CHUNK))
    if not rest:
        return
    counts = Counter(word for phrase in rest for word in phrase.split())
    numbers = {word: n for n, (word, _) in enumerate(counts.most_common(_MOST_WORDS))}
    words = embed(list(numbers))
    for start in range(0, len(rest), _CHUNK):
        rows = (
            [numbers[w] for w in p.split() if w in numbers] for p in rest[start : start + _CHUNK]
        )
        yield unit(np.stack([words[row].sum(0) for row in rows]))


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled
