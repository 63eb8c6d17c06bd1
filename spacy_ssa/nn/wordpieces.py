"""Cutting sentences into wordpieces, and long ones into windows that a transformer can hold."""

import hashlib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from tokenizers import Tokenizer

from spacy_ssa.core.indexed import Words

Window = tuple[int, ...]
"""The ids that the transformer reads at once, special ones included."""

# Encoders saw little of these, and some tokenizers do not know them at all.
_PLAIN = str.maketrans("’‘“”‑", "''\"\"-")


@dataclass(frozen=True, slots=True)
class Alignment:
    """The windows of a batch, and one link for each piece of each word.

    Link `i` says that piece `pieces[i]`, counted through all windows, belongs to word `words[i]`
    of sentence `sentences[i]`.
    """

    windows: list[Window]
    pieces: list[int]
    sentences: list[int]
    words: list[int]


class Wordpieces:
    """Nothing changes the tokenizer after construction, so threads can share it."""

    def __init__(self, tokenizer_json: str, max_pieces: int) -> None:
        self.tokenizer_json = tokenizer_json
        self.max_pieces = max_pieces
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # A user's "[SEP]" or "</s>" is text.
        self._tokenizer.encode_special_tokens = True
        sample = self._tokenizer.encode("a")
        inner = [i for i, is_special in enumerate(sample.special_tokens_mask) if not is_special]
        self._prefix, self._suffix = sample.ids[: inner[0]], sample.ids[inner[-1] + 1 :]

    def __reduce__(self) -> tuple[type["Wordpieces"], tuple[str, int]]:
        return Wordpieces, (self.tokenizer_json, self.max_pieces)

    def fingerprint(self) -> str:
        """A hash of what the tokenizer does. Its JSON differs between versions of its library."""
        vocabulary = sorted(self._tokenizer.get_vocab().items())
        sample = self._tokenizer.encode("The Café's  Wi-Fi wasn't UNBELIEVABLY slow: $3.50, 好 😍!")
        return hashlib.sha256(ascii((vocabulary, sample.ids)).encode()).hexdigest()

    def align(self, sentences: Sequence[Words]) -> Alignment:
        found = Alignment([], [], [], [])
        n_before = len(self._prefix)
        size = self.max_pieces - len(self._prefix) - len(self._suffix)
        margin = size // 8
        stride = size - 2 * margin
        for number, sentence in enumerate(sentences):
            ids, links = self._cut(sentence)
            starts = range(0, max(len(ids) - 2 * margin, 1), stride)
            for piece, word in links:
                # The window in which the piece has context on both sides.
                window = min(max(piece - margin, 0) // stride, len(starts) - 1)
                found.pieces.append(n_before + window * self.max_pieces + piece - starts[window])
                found.words.append(word)
            found.sentences.extend([number] * len(links))
            for start in starts:
                found.windows.append((*self._prefix, *ids[start : start + size], *self._suffix))
                n_before += len(found.windows[-1])
        return found

    def _cut(self, sentence: Words) -> tuple[list[int], list[tuple[int, int]]]:
        """The running text's pieces, as in pretraining, and each overlapping (piece, word)."""
        parts: list[str] = []
        owners: list[int | None] = []
        for index, (word, space) in enumerate(zip(sentence.words, sentence.spaces, strict=True)):
            if not word.isascii():
                word = unicodedata.normalize("NFC", word).translate(_PLAIN)
                word = word.encode(errors="replace").decode()  # Lone surrogates.
            # Corpora that write "did n't" get the pieces of "didn't".
            space = space and sentence.words[index + 1 : index + 2] != ("n't",)
            parts.append(word + " " * space)
            owners += [index] * len(word) + [None] * space
        pieces = self._tokenizer.encode("".join(parts).rstrip(), add_special_tokens=False)
        links = [
            (piece, owner)
            for piece, (start, end) in enumerate(pieces.offsets)
            for owner in dict.fromkeys(owners[start:end])
            if owner is not None
        ]
        return pieces.ids, links
