"""Greedy and beam search over transitions, for a whole batch at once."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from spacy_ssa.parsers.pointer.decoder import Decoder, Memory, State
from spacy_ssa.parsers.pointer.transitions import NO_HEAD, is_legal

# Looking for finished sentences waits for the device, and dropping them copies the memory.
_STEPS_BETWEEN_CHECKS = 4


class _Front(NamedTuple):
    """The hypotheses of the unfinished sentences. Each field begins (batch, n_hypotheses).

    A finished hypothesis keeps its focus past the last word.
    """

    focus: Tensor
    last_head: Tensor
    n_heads: Tensor
    total: Tensor
    hidden: Tensor
    cell: Tensor

    @property
    def state(self) -> State:
        return self.hidden, self.cell

    def after(self, choice: Tensor, state: State) -> "_Front":
        moves = choice == self.focus
        n_heads = (self.n_heads + 1).masked_fill_(moves, 0)
        return _Front(
            self.focus + moves, choice.masked_fill(moves, NO_HEAD), n_heads, self.total, *state
        )


@dataclass(frozen=True, kw_only=True)
class Search(ABC):
    """What both searches share.

    max_heads: A word with this many heads must MOVE, so the number of steps is linear.
    move_penalty: Taken from MOVE's log-probability, which makes more and weaker candidates.
    """

    max_heads: int
    move_penalty: float

    def __call__(self, decoder: Decoder, memory: Memory) -> list[list[int]]:
        """Each sentence's choices, with padding after its last MOVE."""
        lengths = memory.is_position.sum(1, keepdim=True) - 1
        front = self._start(memory)
        rows = torch.arange(len(lengths), device=lengths.device)
        history = front.focus.new_empty((*front.focus.shape, 0))
        found: dict[int, list[int]] = {}
        while len(rows):
            for _ in range(_STEPS_BETWEEN_CHECKS):
                front, history = self._step(decoder, memory, lengths, front, history)
            # Totals only fall, so a finished hypothesis that leads cannot be overtaken.
            is_done = (front.focus > lengths)[:, 0]
            if is_done.any():
                found.update(zip(rows[is_done].tolist(), history[is_done, 0].tolist(), strict=True))
                kept = (~is_done).nonzero()[:, 0]
                rows, lengths, history = rows[kept], lengths[kept], history[kept]
                memory, front = memory.select(kept), _Front(*(field[kept] for field in front))
        return [found[row] for row in sorted(found)]

    def _start(self, memory: Memory) -> _Front:
        zeros = torch.zeros_like(memory.is_position[:, :1], dtype=torch.long)
        return _Front(zeros + 1, zeros + NO_HEAD, zeros, zeros.float(), *memory.first_state())

    def _gains(self, scores: Tensor, memory: Memory, focus: Tensor, front: _Front) -> Tensor:
        """The scores less the penalty on MOVE, and -inf where a transition is illegal."""
        bar = front.last_head.masked_fill(front.n_heads >= self.max_heads, scores.shape[-1])
        gains = scores.where(is_legal(focus, bar, memory.is_position), -torch.inf)
        penalty = gains.new_full((*focus.shape, 1), -self.move_penalty)
        return gains.scatter_add_(-1, focus[..., None], penalty)

    @abstractmethod
    def _step(
        self, decoder: Decoder, memory: Memory, lengths: Tensor, front: _Front, history: Tensor
    ) -> tuple[_Front, Tensor]:
        """Extend the hypotheses, and their choices so far, (batch, n_hypotheses, n_steps)."""


class GreedySearch(Search):
    def _step(
        self, decoder: Decoder, memory: Memory, lengths: Tensor, front: _Front, history: Tensor
    ) -> tuple[_Front, Tensor]:
        focus = front.focus.minimum(lengths)
        queries, state = decoder.advance(memory, focus, front.last_head, front.state)
        choice = self._gains(decoder.score(memory, queries, focus), memory, focus, front).argmax(-1)
        return front.after(choice, state), torch.cat([history, choice[..., None]], dim=-1)


@dataclass(frozen=True, kw_only=True)
class BeamSearch(Search):
    """Prunes by the sum so far plus the transition's log-probability, then adds the best label's.

    Hypotheses are kept best first.
    """

    size: int

    def _step(
        self, decoder: Decoder, memory: Memory, lengths: Tensor, front: _Front, history: Tensor
    ) -> tuple[_Front, Tensor]:
        focus, is_done = front.focus.minimum(lengths), front.focus > lengths
        queries, (hidden, cell) = decoder.advance(memory, focus, front.last_head, front.state)
        # Even with weights that have diverged to NaN, the search must end.
        chances = decoder.point(memory, queries, focus, front.last_head).nan_to_num(-1e9)
        gains = self._gains(chances, memory, focus, front)
        n_positions = gains.shape[-1]
        # A finished hypothesis goes on as one copy, at no cost.
        waiting = torch.full_like(gains, -torch.inf).scatter_(-1, focus[..., None], 0.0)
        totals = (front.total[..., None] + waiting.where(is_done[..., None], gains)).flatten(1)
        total, best = totals.topk(min(self.size, totals.shape[1]))
        parent, choice = best // n_positions, best % n_positions

        rows = torch.arange(len(focus), device=focus.device)[:, None]
        focus = focus[rows, parent]
        labels = decoder.label(memory, queries[rows, parent], focus, choice[..., None])
        total = total + labels.amax((-2, -1)).nan_to_num().masked_fill(choice == focus, 0)
        total, order = total.sort(descending=True, stable=True)
        parent, choice = parent[rows, order], choice[rows, order]
        front = _Front(*(field[rows, parent] for field in front))._replace(total=total)
        front = front.after(choice, (hidden[rows, parent], cell[rows, parent]))
        return front, torch.cat([history[rows, parent], choice[..., None]], dim=-1)
