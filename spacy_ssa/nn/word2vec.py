"""Reading word vectors in word2vec's text format, which GloVe and fastText also write."""

from collections.abc import Container
from pathlib import Path

import numpy as np

from spacy_ssa.core.errors import SsaError

_LONGEST_LINE = 1_000_000
_FORMAT = "Give an unpacked UTF-8 text file with a word and its numbers on each line."


def read_vectors(
    path: Path, width: int, *, wanted: Container[str], n_first: int
) -> dict[str, np.ndarray]:
    """The vectors of the `wanted` words, and of the file's `n_first` words."""
    vectors: dict[str, np.ndarray] = {}
    n_words, n_promised = 0, None
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 1):
                word, _, rest = line.strip(" \t\n").replace("\t", " ").partition(" ")
                if not word:
                    continue
                if not n_words and width > 1 and word.isdecimal() and rest.isdecimal():
                    n_promised = int(word)
                    continue
                n_words += 1
                # The first line is always parsed, so that a wrong file fails at once.
                if n_words <= max(n_first, 1) or word in wanted:
                    vector = _parse(rest, width, f"{path}, line {number}")
                    if n_words <= n_first or word in wanted:
                        vectors.setdefault(word, vector)
    except OSError as error:
        raise SsaError(f"{path}: {error.strerror}. Give the path of the word vectors.") from None
    except UnicodeDecodeError:
        raise SsaError(f"{path} is not UTF-8 text. {_FORMAT}") from None
    if not n_words:
        raise SsaError(f"{path} holds no vectors. {_FORMAT}")
    if n_promised is not None and n_words < n_promised:
        raise SsaError(
            f"{path} holds {n_words} vectors, but its first line says {n_promised}. "
            "Download it again, or delete that line if you shortened the file."
        )
    return vectors


def _parse(numbers: str, width: int, place: str) -> np.ndarray:
    try:
        vector = np.array(numbers.split(), dtype=np.float32)
    except ValueError:
        vector = np.array([np.nan])
    if not len(vector) or not np.isfinite(vector).all():
        raise SsaError(f"{place} is not a word followed by numbers. {_FORMAT}")
    if len(vector) != width:
        raise SsaError(
            f"{place}: the vector has {len(vector)} numbers, but the embedding's width is {width}. "
            "Set the width to that of the vectors."
        )
    return vector
