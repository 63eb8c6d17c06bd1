"""The LSTM decoder, with its pointer and its labeller."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, elu, embedding, pad

from spacy_ssa.nn.biaffine import BiaffineLabeller, BiaffinePointer
from spacy_ssa.nn.lstm import drop_features, run_lstm
from spacy_ssa.parsers.pointer.distances import DistanceFeatures, with_counts
from spacy_ssa.parsers.pointer.transitions import Walks, is_legal

State = tuple[Tensor, Tensor]
"""The LSTM's hidden vectors and cells, each (batch, n_steps, hidden)."""


class Memory(NamedTuple):
    """All that the decoder can compute before its first step. Position 0 is the root."""

    focus_terms: Tensor  # (batch, n_tokens + 1, width)
    head_terms: Tensor  # (batch, n_tokens + 2, width), with "no head" first
    arc_keys: Tensor  # (batch, n_tokens + 1, arc_width + 1)
    label_keys: Tensor  # (batch, n_tokens + 1, label_width)
    landmarks: Tensor  # (batch, n_tokens + 1, 2 * n_landmarks)
    is_position: Tensor  # (batch, n_tokens + 1), False on padding
    first_cell: Tensor  # (batch, 1, hidden)

    def select(self, rows: Tensor) -> "Memory":
        return Memory(*(field[rows] for field in self))

    def first_state(self) -> State:
        return self.first_cell.tanh(), self.first_cell


class Decoder(nn.Module):
    """A query is a decoder state as the pointer and then the labeller read it.

    In a search, the `n_steps` axis holds the hypotheses of one step.

    co_parent: Feed in the focus word's last head.
    residual: Let the focus word and that head also go round the LSTM.
    mask_illegal: Share the probability among the legal transitions only.
    """

    def __init__(
        self,
        width: int,
        n_labels: int,
        *,
        input_width: int,
        hidden: int,
        arc_width: int,
        label_width: int,
        dropout: float,
        co_parent: bool,
        residual: bool,
        mask_illegal: bool,
        layout: DistanceFeatures | None,
    ) -> None:
        super().__init__()
        self.dropout, self.co_parent, self.mask_illegal = dropout, co_parent, mask_illegal
        self.arc_width, query_width = arc_width, arc_width + label_width
        self.root = nn.Parameter(torch.randn(width) * 0.5)
        self.first_cell = nn.Linear(width, hidden)
        self.input = nn.Linear(width, input_width)
        self.shortcuts = nn.Linear(width, query_width * (1 + co_parent)) if residual else None
        self.lstm = nn.LSTM(input_width, hidden, batch_first=True)
        self.queries = nn.Linear(hidden, query_width)
        self.keys = nn.Linear(width, query_width)
        self.pointer = BiaffinePointer(arc_width)
        self.labeller = BiaffineLabeller(label_width, n_labels)
        self.layout = layout

    def remember(self, tokens: Tensor, cells: Tensor, classes: Tensor, is_token: Tensor) -> Memory:
        """Project the sentence once, so that a step only looks its terms up.

        tokens: (batch, n_tokens, width)
        cells: (batch, width), the BiLSTM's last.
        classes: (batch, n_tokens, n_landmarks)
        """
        positions = torch.cat([self.root.expand(len(tokens), 1, -1), tokens], dim=1)
        focus_terms = self.input(positions)
        # The input is the projection of focus + head, and the root adds nothing to it.
        head_terms = pad(focus_terms[:, 1:] - self.input.bias, (0, 0, 1, 0))
        if self.shortcuts is not None:
            shortcuts = self.shortcuts(positions).split(self.queries.out_features, dim=-1)
            focus_terms = torch.cat([focus_terms, shortcuts[0]], dim=-1)
            head_terms = torch.cat([head_terms, shortcuts[-1]], dim=-1)
        keys = dropout(elu(self.keys(positions)), self.dropout, self.training)
        return Memory(
            focus_terms=focus_terms,
            head_terms=pad(head_terms * self.co_parent, (0, 0, 1, 0)),
            arc_keys=self.pointer.prepare(keys[..., : self.arc_width]),
            label_keys=keys[..., self.arc_width :].contiguous(),
            landmarks=with_counts(classes),
            is_position=pad(is_token, (1, 0), value=True),
            first_cell=self.first_cell(cells)[:, None],
        )

    def follow(self, memory: Memory, walks: Walks) -> Tensor:
        """The queries along known walks. RETURNS: (batch, n_steps, arc_width + label_width)"""
        inputs, shortcuts = self._inputs(memory, walks.focus, walks.last_head)
        first = tuple(part.transpose(0, 1).contiguous() for part in memory.first_state())
        inputs = drop_features(inputs, self.dropout, self.training)
        hidden, _ = run_lstm(self.lstm, inputs, first, recurrent_dropout=self.dropout)
        queries = self._queries(drop_features(hidden, self.dropout, self.training), shortcuts)
        return dropout(queries, self.dropout, self.training)

    def advance(
        self, memory: Memory, focus: Tensor, last_head: Tensor, state: State
    ) -> tuple[Tensor, State]:
        """One step of `follow`, for each hypothesis of a search."""
        inputs, shortcuts = self._inputs(memory, focus, last_head)
        flat = [part.flatten(0, 1) for part in state]
        stepped = torch.lstm_cell(inputs.flatten(0, 1), flat, *self.lstm.all_weights[0])
        hidden, cell = (part.view_as(state[0]) for part in stepped)
        return self._queries(hidden, shortcuts), (hidden, cell)

    def score(self, memory: Memory, queries: Tensor, focus: Tensor) -> Tensor:
        """Each position's raw score. RETURNS: (batch, n_steps, n_tokens + 1)"""
        states = queries[..., : self.arc_width]
        scores = self.pointer(states, memory.arc_keys)
        if self.layout is None:
            return scores
        return scores + self.layout.head_scores(states, focus, memory.landmarks)

    def point(self, memory: Memory, queries: Tensor, focus: Tensor, last_head: Tensor) -> Tensor:
        """Each transition's log-probability. RETURNS: (batch, n_steps, n_tokens + 1)"""
        is_option = memory.is_position[:, None]
        if self.mask_illegal:
            is_option = is_legal(focus, last_head, memory.is_position)
        return self.score(memory, queries, focus).where(is_option, -torch.inf).log_softmax(-1)

    def label(self, memory: Memory, queries: Tensor, focus: Tensor, heads: Tensor) -> Tensor:
        """Each label's log-probability, for the arcs from some heads to the focus words.

        heads: (batch, n_steps, n_heads)
        RETURNS: (batch, n_steps, n_heads, n_labels)
        """
        keys = _look_up(memory.label_keys, heads.flatten(1)).unflatten(1, heads.shape[1:])
        if self.layout is not None:
            keys = keys + self.layout.head_vectors(focus, heads)
        return self.labeller(queries[..., self.arc_width :], keys).log_softmax(-1)

    def _inputs(self, memory: Memory, focus: Tensor, last_head: Tensor) -> tuple[Tensor, Tensor]:
        terms = _look_up(memory.focus_terms, focus) + _look_up(memory.head_terms, last_head + 1)
        return elu(terms[..., : self.lstm.input_size]), terms[..., self.lstm.input_size :]

    def _queries(self, hidden: Tensor, shortcuts: Tensor) -> Tensor:
        queries = self.queries(hidden)
        return elu(queries if self.shortcuts is None else queries + shortcuts)


def _look_up(table: Tensor, positions: Tensor) -> Tensor:
    """Rows of (batch, n_positions, width) at (batch, n_steps). Faster than `gather`."""
    batch, n_positions, _ = table.shape
    starts = torch.arange(0, batch * n_positions, n_positions, device=table.device)
    return embedding(positions + starts[:, None], table.flatten(0, 1))
