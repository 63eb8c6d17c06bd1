"""Embeddings of words, lemmas and tags, and encoders made of other encoders."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.indexed import Words
from spacy_ssa.nn.encoder import Encoder
from spacy_ssa.nn.word2vec import read_vectors

_FIELDS = {"word": "words", "lemma": "lemmas", "tag": "tags"}
_UNKNOWN = 0


class WordEmbedding(Encoder):
    """A learned vector for each word, lemma or tag of the training data.

    vectors: A word2vec text file to start from. It is read only before training.
    n_frozen: The file's first words also get their vectors, unchanged, if training never sees them.
    singleton_dropout: How often a value that occurs once is trained as the unknown one.
    """

    frozen: Tensor
    is_singleton: Tensor

    def __init__(
        self,
        *,
        width: int,
        attribute: str = "word",
        vectors: str | Path | None = None,
        n_frozen: int = 50_000,
        singleton_dropout: float = 0.5,
    ) -> None:
        super().__init__()
        if attribute not in _FIELDS:
            raise SsaError(f'There is no attribute "{attribute}". Choose word, lemma or tag.')
        self._width = width
        self.attribute = attribute
        self.vectors = vectors
        self.n_frozen = n_frozen
        self.singleton_dropout = singleton_dropout

    @property
    def width(self) -> int:
        return self._width

    def prepare(self, sentences: Iterable[Words]) -> None:
        counts = Counter(value for sentence in sentences for value in self._values(sentence))
        pretrained: dict[str, np.ndarray] = {}
        if self.vectors:
            wanted = {*counts, *map(str.lower, counts)}
            pretrained = read_vectors(
                Path(self.vectors), self.width, wanted=wanted, n_first=self.n_frozen
            )
        frozen = [value for value in pretrained if value not in counts]
        self.restore({"learned": sorted(counts), "frozen": frozen})
        for value, row in self._rows.items():
            vector = pretrained.get(value, pretrained.get(value.lower()))
            if value not in counts:
                self.frozen[row - len(self.learned)] = torch.tensor(vector)
            elif vector is not None:
                self.learned.data[row] = torch.tensor(vector)
        self.is_singleton[[self._rows[value] for value in counts if counts[value] == 1]] = True

    def describe(self) -> dict[str, Any]:
        values, n_learned = list(self._rows), len(self.learned) - 1
        return {"learned": values[:n_learned], "frozen": values[n_learned:]}

    def restore(self, description: Mapping[str, Any]) -> None:
        learned, frozen = description["learned"], description["frozen"]
        self._rows = {value: row for row, value in enumerate([*learned, *frozen], _UNKNOWN + 1)}
        self.learned = nn.Parameter(torch.randn(len(learned) + 1, self.width) / self.width**0.5)
        self.register_buffer("frozen", torch.zeros(len(frozen), self.width))
        self.register_buffer("is_singleton", torch.zeros(len(self._rows) + 1, dtype=torch.bool))

    def forward(self, sentences: Sequence[Words]) -> Tensor:
        n_tokens = max(len(sentence.words) for sentence in sentences)
        found = [[self._row(value) for value in self._values(sentence)] for sentence in sentences]
        padded = [rows + [_UNKNOWN] * (n_tokens - len(rows)) for rows in found]
        rows = torch.tensor(padded, device=self.learned.device)
        if self.training:
            is_drawn = torch.rand(rows.shape, device=rows.device) < self.singleton_dropout
            rows = rows.masked_fill(self.is_singleton[rows] & is_drawn, _UNKNOWN)
        is_frozen = rows >= len(self.learned)
        vectors = embedding(rows.masked_fill(is_frozen, _UNKNOWN), self.learned)
        return vectors.index_put((is_frozen,), self.frozen[rows[is_frozen] - len(self.learned)])

    def _row(self, value: str) -> int:
        return self._rows.get(value) or self._rows.get(value.lower(), _UNKNOWN)

    def _values(self, sentence: Words) -> tuple[str, ...]:
        field = _FIELDS[self.attribute]
        values: tuple[str, ...] | None = getattr(sentence, field)
        if values is None:
            raise SsaError(
                f'The encoder embeds {field}, but "{" ".join(sentence.words):.40}" has none. Read '
                f"the corpus from CoNLL-U, run a pipe that sets {field} first, or remove the "
                f"{self.attribute} embedding from the config."
            )
        return values


class _Combination(Encoder):
    def __init__(self, parts: Sequence[Encoder]) -> None:
        super().__init__()
        if not parts:
            raise SsaError("The encoder has no parts. Give at least one in the config.")
        self.parts = tuple(parts)
        for index, part in enumerate(parts):
            self.add_module(str(index), part)

    def prepare(self, sentences: Iterable[Words]) -> None:
        sentences = list(sentences)
        for part in self.parts:
            part.prepare(sentences)

    def describe(self) -> dict[str, Any]:
        return {"parts": [part.describe() for part in self.parts]}

    def restore(self, description: Mapping[str, Any]) -> None:
        saved = description["parts"]
        if len(saved) != len(self.parts):
            raise SsaError(
                f"The saved encoder has {len(saved)} parts, but the config gives "
                f"{len(self.parts)}. Load the model with the config that it was trained with."
            )
        for part, own in zip(self.parts, saved, strict=True):
            part.restore(own)

    def rate_scales(self) -> dict[nn.Parameter, float]:
        return {key: scale for part in self.parts for key, scale in part.rate_scales().items()}


class Concatenation(_Combination):
    """The parts' vectors side by side."""

    @property
    def width(self) -> int:
        return sum(part.width for part in self.parts)

    def forward(self, sentences: Sequence[Words]) -> Tensor:
        return torch.cat([part(sentences) for part in self.parts], dim=-1)


class Sum(_Combination):
    """The sum of the parts' vectors, which must be equally wide."""

    @property
    def width(self) -> int:
        widths = [part.width for part in self.parts]
        if len(set(widths)) > 1:
            raise SsaError(
                f"Encoders of widths {', '.join(map(str, widths))} cannot be summed. "
                "Give them one width, or concatenate them."
            )
        return widths[0]

    def forward(self, sentences: Sequence[Words]) -> Tensor:
        first, *others = (part(sentences) for part in self.parts)
        return sum(others, first)
