"""Vectors for the meaning of short phrases, from a small sentence encoder."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import normalize

from spacy_ssa.core.indexed import Words
from spacy_ssa.nn.batching import length_batches
from spacy_ssa.nn.cores import map_on_cores
from spacy_ssa.nn.hub import MULTILINGUAL_ENCODER, PHRASE_ENCODER
from spacy_ssa.nn.transformer import BATCH_PIECES, TransformerEncoder, TransformerSettings

_NONSENSE = [start + end for start in "bdklmrst" for end in ("ana", "ero", "ilu")]


class PhraseEncoder:
    """Gives the mean of a phrase's wordpieces at unit length, as these encoders were trained to."""

    def __init__(self, lang: str) -> None:
        self._encoder = TransformerEncoder(
            TransformerSettings(name=PHRASE_ENCODER if lang == "en" else MULTILINGUAL_ENCODER)
        )
        self._encoder.prepare([])
        self._encoder.eval()
        # The multilingual one puts all that it hardly knows in one place, which would be a theme.
        self._unknown = torch.zeros(1, self._encoder.width)
        if lang != "en":
            self._unknown = normalize(self._means(_NONSENSE).mean(0, keepdim=True))

    def __call__(self, phrases: Sequence[str]) -> NDArray[np.float32]:
        vectors = self._means(phrases)
        return normalize(vectors - vectors @ self._unknown.T @ self._unknown).numpy()

    def _means(self, phrases: Sequence[str]) -> Tensor:
        # Far too short to need a second window.
        windows = self._encoder.pieces.align([Words((p[:100],), (False,)) for p in phrases]).windows
        vectors = torch.zeros(len(phrases), self._encoder.width)

        @torch.no_grad()
        def embed(batch: list[int]) -> None:
            states = self._encoder.states([windows[number] for number in batch])
            vectors[batch] = torch.stack([own.mean(0) for own in states])

        map_on_cores(embed, length_batches(list(map(len, windows)), BATCH_PIECES))
        return normalize(vectors)
