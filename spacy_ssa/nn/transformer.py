"""Word vectors from a pretrained transformer: fine-tuned, adapted or frozen."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from spacy_ssa.core.indexed import Words
from spacy_ssa.nn.adapters import Adapters
from spacy_ssa.nn.encoder import Encoder
from spacy_ssa.nn.hub import empty_transformer, load_transformer
from spacy_ssa.nn.pooling import LayerMix, LearnedPooling, MeanPooling
from spacy_ssa.nn.wordpieces import Window, Wordpieces

CACHE_BYTES = 2**31
"""The most that a frozen transformer remembers of its output while it is trained on."""


@dataclass(frozen=True, slots=True, kw_only=True)
class TransformerSettings:
    """See docs/configuration.md."""

    name: str
    layer: int | Literal["mix"] = -1
    pooling: Literal["mean", "learned"] = "mean"
    frozen: bool = False
    rank: int = 0
    rate: float = 0.15
    layer_decay: float = 1.0
    weight_decay: float = 0.01


class PieceEncoder(Encoder):
    """Runs some network over windows of wordpieces, and pools its output into words."""

    pieces: Wordpieces

    def __init__(self, settings: TransformerSettings) -> None:
        super().__init__()
        self.settings = settings
        self.shape: dict[str, Any] = {}

    @property
    def width(self) -> int:
        return int(self.shape["hidden_size"])

    def describe(self) -> dict[str, Any]:
        return {
            "shape": self.shape,
            "tokenizer": self.pieces.tokenizer_json,
            "max_pieces": self.pieces.max_pieces,
        }

    def restore(self, description: Mapping[str, Any]) -> None:
        self.pieces = Wordpieces(description["tokenizer"], description["max_pieces"])
        self._add_pooling(description["shape"])

    def _add_pooling(self, shape: Mapping[str, Any]) -> None:
        self.shape = dict(shape)
        mixes, learns = self.settings.layer == "mix", self.settings.pooling == "learned"
        self.mix = LayerMix(shape["num_hidden_layers"] + 1, self.width) if mixes else nn.Identity()
        self.pool = LearnedPooling(self.width) if learns else MeanPooling()

    def states(self, windows: Sequence[Window]) -> Tensor:
        """RETURNS: (n_windows, n_pieces, width), with an n_layers axis before width for a mix."""
        raise NotImplementedError

    def forward(self, sentences: Sequence[Words]) -> Tensor:
        links = self.pieces.align(sentences)
        states = self.states(links.windows)
        rows, positions, numbers, words = torch.tensor(
            [links.rows, links.positions, links.sentences, links.words],
            dtype=torch.long,
            device=states.device,
        )
        n_tokens = max(len(sentence.words) for sentence in sentences)
        pieces = self.mix(states[rows, positions])
        vectors: Tensor = self.pool(pieces, numbers * n_tokens + words, len(sentences) * n_tokens)
        return vectors.view(len(sentences), n_tokens, self.width)

    def pad(self, windows: Sequence[Window]) -> tuple[Tensor, Tensor]:
        """RETURNS: The ids, and False on padding. Both are (n_windows, n_pieces)."""
        lengths, filler = [len(window) for window in windows], self.shape.get("pad_token_id") or 0
        n_pieces = max(lengths)
        ids = torch.tensor([(*w, *[filler] * (n_pieces - len(w))) for w in windows])
        return ids, torch.arange(n_pieces) < torch.tensor(lengths)[:, None]


class TransformerEncoder(PieceEncoder):
    """Its embeddings never learn: they are most of a small model, and a corpus touches few."""

    def prepare(self, sentences: Sequence[Words]) -> None:
        layer = self.settings.layer
        model, self.pieces = load_transformer(self.settings.name, -1 if layer == "mix" else layer)
        shape = json.loads(model.config.to_json_string(use_diff=False))
        shape.pop("_name_or_path", None)
        self._add_pooling({"hidden_size": shape.get("dim"), **shape})
        self._adopt(model)

    def restore(self, description: Mapping[str, Any]) -> None:
        super().restore(description)
        self._adopt(empty_transformer(self.shape))

    def _adopt(self, model: nn.Module) -> None:
        self.model = model
        tunes = not self.settings.frozen and not self.settings.rank
        for name, weight in model.named_parameters():
            weight.requires_grad_(tunes and "embeddings" not in name)
        self.adapters = Adapters(model, self.settings.rank) if self.settings.rank else None
        if self.adapters is not None:
            self.adapters.requires_grad_(not self.settings.frozen)
        self._cache: dict[Window, Tensor] | None = None
        self._cached_bytes = 0

    def states(self, windows: Sequence[Window]) -> Tensor:
        if not self.settings.frozen:
            return self._run(windows)
        self.model.eval()
        if self.training and self._cache is None:
            self._cache = {}
        return self._run(windows) if self._cache is None else self._recall(windows, self._cache)

    def run_padded(self, ids: Tensor, is_piece: Tensor) -> Tensor:
        mixes = self.settings.layer == "mix"
        output = self.model(input_ids=ids, attention_mask=is_piece, output_hidden_states=mixes)
        return torch.stack(output.hidden_states, dim=2) if mixes else output.last_hidden_state

    def _run(self, windows: Sequence[Window]) -> Tensor:
        device = next(self.model.parameters()).device
        return self.run_padded(*(tensor.to(device) for tensor in self.pad(windows)))

    def _recall(self, windows: Sequence[Window], cache: dict[Window, Tensor]) -> Tensor:
        fresh = {}
        if unseen := [window for window in dict.fromkeys(windows) if window not in cache]:
            for window, states in zip(unseen, self._run(unseen), strict=True):
                fresh[window] = states[: len(window)].half()
                if self._cached_bytes < CACHE_BYTES:
                    cache[window] = fresh[window]
                    self._cached_bytes += fresh[window].nbytes
        found = [cache[window] if window in cache else fresh[window] for window in windows]
        return pad_sequence(found, batch_first=True).float()

    def rate_scales(self) -> dict[nn.Parameter, float]:
        weights = self._transformer_weights()
        depths = {name: int(m[0]) for name in weights if (m := re.search(r"\d+", name))}
        top = max(depths.values(), default=0)
        return {
            weight: self.settings.rate * self.settings.layer_decay ** (top - depths.get(name, top))
            for name, weight in weights.items()
        }

    def weight_decays(self) -> dict[nn.Parameter, float]:
        return dict.fromkeys(self._transformer_weights().values(), self.settings.weight_decay)

    def _transformer_weights(self) -> dict[str, nn.Parameter]:
        return dict((self.model if self.adapters is None else self.adapters).named_parameters())
