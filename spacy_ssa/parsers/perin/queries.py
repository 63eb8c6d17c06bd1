"""Token vectors become queries, each of which may turn into an opinion or a node."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from spacy_ssa.nn.lstm import BiLSTM


@dataclass(frozen=True, slots=True)
class Queries:
    """A token's queries are adjacent: query `q` stands on token `q // per_token`.

    vectors: (batch, n_queries, width)
    tokens: (batch, n_tokens, width)
    is_token: (batch, n_tokens), False on padding.
    """

    vectors: Tensor
    tokens: Tensor
    is_token: Tensor
    per_token: int

    @property
    def is_query(self) -> Tensor:
        return self.is_token.repeat_interleave(self.per_token, dim=1)

    @property
    def positions(self) -> Tensor:
        """RETURNS: (batch, n_queries)"""
        batch, n_queries, _ = self.vectors.shape
        numbers = torch.arange(n_queries, device=self.vectors.device)
        return (numbers // self.per_token).expand(batch, -1)

    def select(self, numbers: Tensor) -> tuple[Tensor, Tensor]:
        """The vectors and positions of some queries. numbers: (batch, n_selected)"""
        rows = torch.arange(len(numbers), device=numbers.device)[:, None]
        return self.vectors[rows, numbers], numbers // self.per_token


class Context(nn.Module):
    """A BiLSTM beside a projection, so that the encoder gets a direct gradient from the start."""

    def __init__(self, width: int, hidden: int, *, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.lstm = BiLSTM(width, hidden, 1, dropout=0.0)
        self.direct = nn.Linear(width, 2 * hidden)
        self.norm = nn.LayerNorm(2 * hidden)

    def forward(self, vectors: Tensor, is_token: Tensor) -> Tensor:
        vectors = self.dropout(vectors)
        return self.norm(self.direct(vectors) + self.lstm(vectors, is_token)[0])


class QueryMaker(nn.Module):
    """`layers` are pre-norm Transformer layers, in which the queries attend to each other."""

    def __init__(self, width: int, per_token: int, layers: list[nn.Module]) -> None:
        super().__init__()
        self.per_token = per_token
        self.project = nn.Linear(width, width * per_token)
        self.layers = nn.ModuleList(layers)
        self.norm = nn.LayerNorm(width) if layers else nn.Identity()

    def forward(self, tokens: Tensor, is_token: Tensor) -> Queries:
        vectors = self.project(tokens).tanh().view(len(tokens), -1, tokens.shape[-1])
        is_padding = ~is_token.repeat_interleave(self.per_token, dim=1)
        for layer in self.layers:
            vectors = layer(vectors, src_key_padding_mask=is_padding)
        return Queries(self.norm(vectors), tokens, is_token, self.per_token)
