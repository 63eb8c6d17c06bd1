"""One thread that owns the model, and reads the requests that have piled up as one batch."""

import logging
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from itertools import islice
from threading import Condition, Event
from typing import NamedTuple

from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Result

Extract = Callable[[Sequence[str]], list[tuple[Opinion, ...]]]

BATCH_CHARACTERS = 30_000
GATHERING_SECONDS = 0.02
"""The longest wait for the clients of the last batch to come back, as they share a batch well."""
_PER_TEXT = 20
"""What a text costs beside its characters, so that empty ones cannot pile up without end."""


class Busy(Exception):
    """The queue has no room."""


class _Request(NamedTuple):
    rows: Sequence[Result]
    size: int
    answer: Future[list[Result]]


class Batcher:
    """room: The most characters that may wait. An empty queue takes any one request."""

    def __init__(self, room: int) -> None:
        self.is_ready = Event()
        self._room = room
        self._waiting: deque[_Request] = deque()
        self._size = self._n_expected = 0
        self._is_closed = False
        self._change = Condition()

    def submit(self, rows: Sequence[Result]) -> Future[list[Result]]:
        """Rows with a problem come back as they are."""
        size = sum(_PER_TEXT + len(row.text) for row in rows)
        with self._change:
            if self._waiting and self._size + size > self._room:
                raise Busy
            self._waiting.append(request := _Request(rows, size, Future()))
            self._size += size
            self._change.notify()
        return request.answer

    def run(self, extract: Extract) -> None:
        """Answer requests until `close`, and then those that are left."""
        while batch := self._take():
            batch = [request for request in batch if request.answer.set_running_or_notify_cancel()]
            found = iter(_analyse(extract, [row for request in batch for row in request.rows]))
            with self._change:
                self._n_expected = len(batch) + len(self._waiting)
            for request in batch:
                request.answer.set_result(list(islice(found, len(request.rows))))

    def close(self) -> None:
        with self._change:
            self._is_closed = True
            self._change.notify()

    def _take(self) -> list[_Request]:
        with self._change:
            self._change.wait_for(lambda: self._waiting or self._is_closed)
            self._change.wait_for(
                lambda: len(self._waiting) >= self._n_expected or self._size >= BATCH_CHARACTERS,
                GATHERING_SECONDS,
            )
            batch, before = [], self._size
            while self._waiting and before - self._size < BATCH_CHARACTERS:
                batch.append(self._waiting.popleft())
                self._size -= batch[-1].size
            return batch


def _analyse(extract: Extract, rows: Sequence[Result]) -> list[Result]:
    """A batch that fails is halved until the text that fails stands alone."""
    try:
        found = extract(["" if row.problem else row.text for row in rows])
    except Exception:
        if len(rows) > 1:
            half = len(rows) // 2
            return _analyse(extract, rows[:half]) + _analyse(extract, rows[half:])
        logging.getLogger("spacy_ssa").exception("The model failed on a text.")
        return [replace(row, problem="the model failed on it") for row in rows]
    return [replace(row, opinions=opinions) for row, opinions in zip(rows, found, strict=True)]
