"""The paper's encoder: a BiLSTM over the token vectors."""

from torch import Tensor, nn

from spacy_ssa.nn.lstm import BiLSTM, drop_features


class Context(nn.Module):
    def __init__(self, width: int, hidden: int, n_layers: int, *, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        self.lstm = BiLSTM(width, hidden, n_layers, dropout=dropout)

    def forward(self, vectors: Tensor, is_token: Tensor) -> tuple[Tensor, Tensor]:
        """RETURNS: (batch, n_tokens, 2 * hidden), and the last cells, (batch, 2 * hidden)."""
        outputs, cells = self.lstm(drop_features(vectors, self.dropout, self.training), is_token)
        return drop_features(outputs, self.dropout, self.training), cells


class ResidualContext(Context):
    """Adds the BiLSTM's outputs to its inputs, so that a tuned encoder learns from the start."""

    def __init__(self, width: int, hidden: int, n_layers: int, *, dropout: float) -> None:
        super().__init__(2 * hidden, hidden, n_layers, dropout=dropout)
        # Pretrained encoders' outputs differ widely in scale.
        self.projection = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 2 * hidden))

    def forward(self, vectors: Tensor, is_token: Tensor) -> tuple[Tensor, Tensor]:
        projected = self.projection(vectors)
        outputs, cells = super().forward(projected, is_token)
        return drop_features(projected, self.dropout, self.training) + outputs, cells
