"""Running a BERT-like transformer on windows that lie end to end.

Nearly all of a transformer's work is done piece by piece, where padding is pure waste. Only
attention needs to know the windows, so only attention gets padded ones.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from spacy_ssa.nn.wordpieces import Window

_KINDS = ("bert", "roberta", "xlm-roberta", "camembert")


def can_pack(model: Any) -> bool:
    return model.config.model_type in _KINDS and not model.config.is_decoder


def run_packed(model: Any, windows: Sequence[Window], *, all_layers: bool) -> Tensor:
    """RETURNS: (n_pieces, width), or for all layers (n_pieces, n_layers, width)"""
    lengths = [len(window) for window in windows]
    ids = torch.tensor([list(chain.from_iterable(windows))], device=model.device)
    is_piece = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    rows, places = is_piece.nonzero().T.to(ids.device)
    packing = rows * max(lengths) + places
    padding = (is_piece.flatten().cumsum(0) - 1).to(ids.device)
    mask = is_piece[:, None, None].to(ids.device)

    def attend(attention: Any, states: Tensor) -> Tensor:
        shape = (*is_piece.shape, attention.num_attention_heads, -1)
        query, key, value = (
            project(states).index_select(0, padding).view(shape).transpose(1, 2)
            for project in (attention.query, attention.key, attention.value)
        )
        dropout = attention.dropout.p * attention.training
        if query.is_cpu and query.requires_grad:
            # The fused kernel's backward pass is ten times slower than this on short windows.
            scores = (query @ key.mT * query.shape[-1] ** -0.5).masked_fill(~mask, -torch.inf)
            padded = functional.dropout(scores.softmax(-1), dropout) @ value
        else:
            padded = functional.scaled_dot_product_attention(query, key, value, mask, dropout)
        return padded.transpose(1, 2).reshape(len(padding), -1).index_select(0, packing)

    # RoBERTa counts positions from the id of its padding.
    positions = places[None] + getattr(model.embeddings, "padding_idx", -1) + 1
    types = torch.zeros_like(ids)
    states = model.embeddings(input_ids=ids, token_type_ids=types, position_ids=positions)[0]
    layers = []
    for layer in model.encoder.layer:
        if all_layers:
            layers.append(states)
        states = layer.attention.output(attend(layer.attention.self, states), states)
        states = layer.output(layer.intermediate(states), states)
    return torch.stack([*layers, states], dim=1) if all_layers else states
