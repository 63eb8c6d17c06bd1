"""Word vectors from a pretrained transformer: fine-tuned, adapted or frozen."""

import json
import re
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, Literal

import torch
from torch import Tensor, nn

from spacy_ssa.core.indexed import Words
from spacy_ssa.nn.adapters import Adapters, merge_adapters
from spacy_ssa.nn.batching import GPU_BATCH, length_batches
from spacy_ssa.nn.blas import fastest_linear
from spacy_ssa.nn.encoder import Encoder
from spacy_ssa.nn.gelu import step_gelus
from spacy_ssa.nn.hub import DEFAULT_ENCODER, empty_transformer, load_transformer
from spacy_ssa.nn.packed import can_pack, run_packed
from spacy_ssa.nn.pooling import LayerMix, LearnedPooling, MeanPooling
from spacy_ssa.nn.wordpieces import Window, Wordpieces

BATCH_PIECES = 1024
"""With padding. A usual training batch fits in one, and far larger ones fall out of the cache."""

CACHE_BYTES = 2**31
"""The most that a frozen transformer remembers of its output while it is trained on."""


@dataclass(frozen=True, slots=True, kw_only=True)
class TransformerSettings:
    """See docs/configuration.md."""

    name: str = DEFAULT_ENCODER
    revision: str | None = None
    layer: int | Literal["mix"] = -1
    pooling: Literal["mean", "learned"] = "mean"
    frozen: bool = False
    frozen_layers: int = 0
    rank: int = 0
    rate: float = 0.15
    layer_decay: float = 1.0
    weight_decay: float = 0.01
    dropout: float | None = None


class PieceEncoder(Encoder):
    """Runs some network over windows of wordpieces, and pools its output into words."""

    pieces: Wordpieces

    def __init__(self, *, mixes: bool, pooling: Literal["mean", "learned"]) -> None:
        super().__init__()
        self.mixes, self.pooling = mixes, pooling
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
        n_layers = shape["num_hidden_layers"] + 1
        self.mix = LayerMix(n_layers, self.width) if self.mixes else nn.Identity()
        self.pool = LearnedPooling(self.width) if self.pooling == "learned" else MeanPooling()

    @abstractmethod
    def states(self, windows: Sequence[Window]) -> list[Tensor]:
        """RETURNS: For each window (n_pieces, width), or for a mix (n_pieces, n_layers, width)."""

    def forward(self, sentences: Sequence[Words]) -> Tensor:
        links = self.pieces.align(sentences)
        states = torch.cat(self.states(links.windows)).float()
        pieces, numbers, words = torch.tensor(
            [links.pieces, links.sentences, links.words], dtype=torch.long, device=states.device
        )
        n_tokens = max(len(sentence.words) for sentence in sentences)
        linked = self.mix(states).index_select(0, pieces)
        vectors: Tensor = self.pool(linked, numbers * n_tokens + words, len(sentences) * n_tokens)
        return vectors.view(len(sentences), n_tokens, self.width)


class TransformerEncoder(PieceEncoder):
    """Its embeddings never learn: they are most of a small model, and a corpus touches few."""

    def __init__(self, settings: TransformerSettings) -> None:
        super().__init__(mixes=settings.layer == "mix", pooling=settings.pooling)
        self.settings = settings

    def configure(self, settings: TransformerSettings) -> None:
        """Take other settings, before `prepare` or `restore`."""
        self.settings, self.mixes, self.pooling = (
            settings,
            settings.layer == "mix",
            settings.pooling,
        )

    def prepare(self, sentences: Iterable[Words]) -> None:
        layer = -1 if self.settings.layer == "mix" else self.settings.layer
        model, self.pieces = load_transformer(self.settings.name, layer, self.settings.revision)
        shape = json.loads(model.config.to_json_string(use_diff=False))
        shape.pop("_name_or_path", None)
        # Some models store these under names of their own.
        sizes = {name: getattr(model.config, name) for name in ("hidden_size", "num_hidden_layers")}
        self._add_pooling(shape | sizes)
        self._adopt(model)

    def restore(self, description: Mapping[str, Any]) -> None:
        super().restore(description)
        self._adopt(empty_transformer(self.shape))

    def _adopt(self, model: Any) -> None:
        self.model = model
        step_gelus(model)
        for module in model.modules():
            if isinstance(module, nn.Dropout) and self.settings.dropout is not None:
                module.p = self.settings.dropout
        tunes = not self.settings.frozen and not self.settings.rank
        for name, weight in model.named_parameters():
            weight.requires_grad_(tunes and "embeddings" not in name)
        self.adapters = Adapters(model, self.settings.rank) if self.settings.rank else None
        if self.adapters is not None:
            self.adapters.requires_grad_(not self.settings.frozen)
        weights = self._transformer_weights()
        for name, depth in _depths(weights).items():
            if depth < self.settings.frozen_layers:
                weights[name].requires_grad_(False)
        self._cache: dict[Window, Tensor] | None = None
        self._cached_bytes = 0

    def merge_adapters(self) -> None:
        """Fold the adapters into the transformer, which gives the same vectors sooner."""
        if self.adapters is not None:
            merge_adapters(self.model, self.adapters.state_dict())
            self.adapters.detach()
            self.adapters = None

    def run(self, ids: Tensor, is_piece: Tensor | None = None) -> Tensor:
        """ids, is_piece: (n_windows, n_pieces)"""
        output = self.model(input_ids=ids, attention_mask=is_piece, output_hidden_states=self.mixes)
        return torch.stack(output.hidden_states, dim=2) if self.mixes else output.last_hidden_state

    def states(self, windows: Sequence[Window]) -> list[Tensor]:
        if self.settings.frozen:
            self.model.eval()
            if self.training and self._cache is None:
                self._cache = {}
        if self._cache is None:
            return self._compute(windows)
        unseen = [window for window in dict.fromkeys(windows) if window not in self._cache]
        fresh = {w: s.half() for w, s in zip(unseen, self._compute(unseen), strict=True)}
        if self._cached_bytes < CACHE_BYTES:
            self._cache.update(fresh)
            self._cached_bytes += sum(states.nbytes for states in fresh.values())
        return [fresh[window] if window in fresh else self._cache[window] for window in windows]

    def _compute(self, windows: Sequence[Window]) -> list[Tensor]:
        run = self._run_packed if can_pack(self.model) else self._run_padded
        device = self.model.device.type
        halves = torch.is_autocast_enabled(device) or (self.model.training and has_bfloat16(device))
        budget = BATCH_PIECES if device == "cpu" else 4 * GPU_BATCH
        found: dict[int, Tensor] = {}
        for batch in length_batches([len(window) for window in windows], budget):
            own = [windows[i] for i in batch]
            with torch.autocast(device, torch.bfloat16, enabled=halves):
                states = run(own)
            found.update(zip(batch, states.split([len(window) for window in own]), strict=True))
        return [found[i] for i in range(len(windows))]

    def _run_packed(self, windows: Sequence[Window]) -> Tensor:
        with fastest_linear() if self.model.device.type == "cpu" else nullcontext():
            return run_packed(self.model, windows, all_layers=self.mixes)

    def _run_padded(self, windows: Sequence[Window]) -> Tensor:
        device, filler = self.model.device, self.shape.get("pad_token_id") or 0
        lengths = [len(window) for window in windows]
        ids = [(*window, *[filler] * (max(lengths) - len(window))) for window in windows]
        is_piece = (torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]).to(device)
        return self.run(torch.tensor(ids, device=device), is_piece)[is_piece]

    def rate_scales(self) -> dict[nn.Parameter, float]:
        weights = self._transformer_weights()
        depths = _depths(weights)
        top = max(depths.values(), default=0)
        return {
            weight: self.settings.rate * self.settings.layer_decay ** (top - depths.get(name, top))
            for name, weight in weights.items()
        }

    def weight_decays(self) -> dict[nn.Parameter, float]:
        return dict.fromkeys(self._transformer_weights().values(), self.settings.weight_decay)

    def _transformer_weights(self) -> dict[str, nn.Parameter]:
        return dict((self.model if self.adapters is None else self.adapters).named_parameters())


def _depths(names: Iterable[str]) -> dict[str, int]:
    """The layer of each weight that lies in one, from 0."""
    return {name: int(match[0]) for name in names if (match := re.search(r"\d+", name))}


def has_bfloat16(device: str) -> bool:
    """Training is over twice as fast in bfloat16 on a device that has it, and else far slower."""
    if device != "cpu":
        return device == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
