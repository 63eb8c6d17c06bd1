"""LSTMs with dropout that keeps its mask over time (Gal and Ghahramani, 2016)."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn.functional import dropout1d
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


def drop_features(vectors: Tensor, rate: float, training: bool) -> Tensor:
    """Drop the same features at every position. vectors: (batch, n_tokens, width)"""
    return dropout1d(vectors.mT, rate).mT if training and rate else vectors


def run_lstm(lstm: nn.LSTM, *inputs: Any, recurrent_dropout: float) -> Any:
    """Call `lstm`, with some hidden units cut off from the next step for the whole batch."""
    if not (lstm.training and recurrent_dropout):
        return lstm(*inputs)
    # Dropping a column of the recurrent weights drops a unit, and keeps torch's fused kernel.
    weights = {
        name: dropout1d(weight.T, recurrent_dropout).T.contiguous()
        for name, weight in lstm.named_parameters()
        if name.startswith("weight_hh")
    }
    return functional_call(lstm, weights, inputs)


class BiLSTM(nn.Module):
    """`dropout` applies between layers and between steps."""

    def __init__(self, width: int, hidden: int, n_layers: int, *, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        self.layers = nn.ModuleList(
            nn.LSTM(2 * hidden if depth else width, hidden, batch_first=True, bidirectional=True)
            for depth in range(n_layers)
        )

    def forward(self, vectors: Tensor, is_token: Tensor) -> tuple[Tensor, Tensor]:
        """Read each sentence in both directions, in single precision.

        vectors: (batch, n_tokens, width)
        is_token: (batch, n_tokens), False on padding.
        RETURNS: The outputs, (batch, n_tokens, 2 * hidden) and zero on padding, and the top
            layer's last cells, (batch, 2 * hidden).
        """
        lengths, n_tokens = is_token.sum(1).cpu(), vectors.shape[1]
        vectors = vectors.float()
        with torch.autocast(vectors.device.type, enabled=False):
            for depth, layer in enumerate(self.layers):
                assert isinstance(layer, nn.LSTM)
                vectors = drop_features(vectors, self.dropout if depth else 0, self.training)
                packed = pack_padded_sequence(vectors, lengths, True, enforce_sorted=False)
                packed, (_, cells) = run_lstm(layer, packed, recurrent_dropout=self.dropout)
                vectors, _ = pad_packed_sequence(packed, True, total_length=n_tokens)
        return vectors, torch.cat(tuple(cells), dim=-1)
