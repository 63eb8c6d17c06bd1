"""Encoders that read each word's characters."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence

from spacy_ssa.core.indexed import Words
from spacy_ssa.nn.encoder import Encoder

_PADDING, _UNKNOWN = 0, 1
# Of a longer word, such as a URL, only the two ends are read.
_LONGEST_WORD = 40


class _CharacterEncoder(Encoder):
    def __init__(self, width: int, character_width: int) -> None:
        super().__init__()
        self._width = width
        self.character_width = character_width

    @property
    def width(self) -> int:
        return self._width

    def prepare(self, sentences: Iterable[Words]) -> None:
        seen = {character for sentence in sentences for character in "".join(sentence.words)}
        self.restore({"characters": sorted(seen)})

    def describe(self) -> dict[str, Any]:
        return {"characters": list(self._rows)}

    def restore(self, description: Mapping[str, Any]) -> None:
        self._rows = {c: row for row, c in enumerate(description["characters"], _UNKNOWN + 1)}
        self.embedding = nn.Embedding(len(self._rows) + 2, self.character_width, _PADDING)
        # Training never sees an unknown character, so its vector must not be noise.
        nn.init.zeros_(self.embedding.weight[_UNKNOWN])
        self._make_layers()

    def forward(self, sentences: Sequence[Words]) -> Tensor:
        distinct: dict[str, int] = {}
        places = [
            torch.tensor([distinct.setdefault(word, len(distinct)) for word in sentence.words])
            for sentence in sentences
        ]
        device = self.embedding.weight.device
        rows = pad_sequence([self._spell(word) for word in distinct], True, _PADDING).to(device)
        vectors = self._pool(self.embedding(rows), rows != _PADDING)
        return nn.functional.embedding(pad_sequence(places, True).to(device), vectors)

    def _spell(self, word: str) -> Tensor:
        if len(word) > _LONGEST_WORD:
            word = word[: _LONGEST_WORD // 2] + word[-_LONGEST_WORD // 2 :]
        return torch.tensor([self._rows.get(c, _UNKNOWN) for c in word] or [_UNKNOWN])

    @abstractmethod
    def _make_layers(self) -> None: ...

    @abstractmethod
    def _pool(self, characters: Tensor, is_character: Tensor) -> Tensor:
        """Turn (n_words, n_characters, character_width) into (n_words, width)."""


class CharacterCNN(_CharacterEncoder):
    """`width` filters over windows of characters, max-pooled (Ma and Hovy, 2016)."""

    def __init__(self, *, width: int = 100, character_width: int = 100, window: int = 3) -> None:
        super().__init__(width, character_width)
        self.window = window

    def _make_layers(self) -> None:
        self.filters = nn.Conv1d(
            self.character_width, self.width, self.window, padding=self.window - 1
        )

    def _pool(self, characters: Tensor, is_character: Tensor) -> Tensor:
        # Windows of padding alone would make a word's vector depend on its batch.
        touches_word = nn.functional.pad(is_character, (self.window - 1, 0), value=True)
        responses = self.filters(characters.mT).masked_fill(~touches_word[:, None], -torch.inf)
        return responses.amax(-1).tanh()


class CharacterGRU(_CharacterEncoder):
    """The last states of a bidirectional GRU, projected to `width` (Samuel and Straka, 2020)."""

    def __init__(self, *, width: int, character_width: int = 128, hidden: int = 128) -> None:
        super().__init__(width, character_width)
        self.hidden = hidden

    def _make_layers(self) -> None:
        self.gru = nn.GRU(self.character_width, self.hidden, batch_first=True, bidirectional=True)
        self.output = nn.Sequential(
            nn.ReLU(), nn.Linear(2 * self.hidden, self.width), nn.LayerNorm(self.width)
        )

    def _pool(self, characters: Tensor, is_character: Tensor) -> Tensor:
        lengths = is_character.sum(1).cpu()
        with torch.autocast(characters.device.type, enabled=False):
            _, last = self.gru(pack_padded_sequence(characters, lengths, True, False))
        return self.output(torch.cat(tuple(last), dim=-1))
