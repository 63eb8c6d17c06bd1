"""Vectors for the meaning of short phrases, from a small sentence encoder."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from spacy_ssa.core.indexed import Words
from spacy_ssa.nn.batching import length_batches
from spacy_ssa.nn.cores import map_on_cores
from spacy_ssa.nn.hub import MULTILINGUAL_ENCODER, PHRASE_ENCODER
from spacy_ssa.nn.transformer import BATCH_PIECES, TransformerEncoder, TransformerSettings


class PhraseEncoder:
    """Gives the mean of a phrase's wordpieces at unit length, as these encoders were trained to."""

    def __init__(self, lang: str) -> None:
        self._encoder = TransformerEncoder(
            TransformerSettings(name=PHRASE_ENCODER if lang == "en" else MULTILINGUAL_ENCODER)
        )
        self._encoder.prepare([])
        self._encoder.eval()

    def __call__(self, phrases: Sequence[str]) -> NDArray[np.float32]:
        # Far too short to need a second window.
        windows = self._encoder.pieces.align([Words((p[:100],), (False,)) for p in phrases]).windows
        vectors = torch.zeros(len(phrases), self._encoder.width)

        @torch.no_grad()
        def embed(batch: list[int]) -> None:
            states = self._encoder.states([windows[number] for number in batch])
            vectors[batch] = torch.stack([own.mean(0) for own in states])

        map_on_cores(embed, length_batches(list(map(len, windows)), BATCH_PIECES))
        return torch.nn.functional.normalize(vectors).numpy()
