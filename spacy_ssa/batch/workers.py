"""Running a model over chunks of texts, in this process or in several."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Thread
from typing import Protocol

from spacy_ssa.batch.language import Routes
from spacy_ssa.batch.limits import count_cores
from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.opinion import Opinion

Texts = list[tuple[str, str]]
"""Each text of a chunk, and its language."""
Found = list[tuple[Opinion, ...]]
"""The opinions of each text of a chunk."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelFacts:
    name: str
    lang: str
    threshold: float
    fingerprint: str
    max_length: int


class Workers(Protocol):
    def facts(self) -> ModelFacts: ...

    def extract(self, chunks: Iterable[Texts]) -> Iterator[Found]: ...


@dataclass(frozen=True, slots=True)
class _ThisProcess:
    routes: Routes

    def facts(self) -> ModelFacts:
        return _facts(self.routes)

    def extract(self, chunks: Iterable[Texts]) -> Iterator[Found]:
        return (_extract(self.routes, texts) for texts in chunks)


@dataclass(frozen=True, slots=True)
class _Pool:
    routes: Routes
    executor: ProcessPoolExecutor
    n_workers: int

    def facts(self) -> ModelFacts:
        # One loads first, so that a missing encoder is fetched once. The others start meanwhile.
        first = self.executor.submit(_facts, self.routes)
        for _ in range(self.n_workers - 1):
            self.executor.submit(os.getpid)
        facts = first.result()
        list(self.executor.map(_facts, [self.routes] * self.n_workers))
        return facts

    def extract(self, chunks: Iterable[Texts]) -> Iterator[Found]:
        # Executor.map would take in the whole input at once.
        pending: deque[Future[Found]] = deque()
        for texts in chunks:
            pending.append(self.executor.submit(_extract, self.routes, texts))
            if len(pending) > 2 * self.n_workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def start_workers(routes: Routes, n_workers: int) -> Iterator[Workers]:
    """One worker is this process with all its threads. More are processes that share the cores."""
    if n_workers == 1:
        yield _ThisProcess(routes)
        return
    executor = ProcessPoolExecutor(
        n_workers,
        # A fork hangs once its parent has run torch on two threads.
        mp_context=multiprocessing.get_context("spawn"),
        initializer=_prepare_worker,
        initargs=(max(1, count_cores() // n_workers),),
    )
    try:
        yield _Pool(routes, executor, n_workers)
    except BrokenProcessPool:
        raise SsaError(
            "A worker process was ended, most likely for lack of memory. "
            "Run the command again with fewer --workers."
        ) from None
    finally:
        executor.shutdown(cancel_futures=True)


def _prepare_worker(n_threads: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to answer.
    if parent := multiprocessing.parent_process():
        Thread(target=_exit_after, args=(parent.join,), daemon=True).start()
    os.environ.update(OMP_NUM_THREADS=str(n_threads), RAYON_NUM_THREADS=str(n_threads))
    from spacy_ssa.pipeline.predictor import set_threads

    set_threads(n_threads)


def _exit_after(parent_ends: Callable[[], None]) -> None:
    """The workers of a killed parent would otherwise wait for ever, each holding a model."""
    parent_ends()
    os._exit(1)


def _facts(routes: Routes) -> ModelFacts:
    """Those of two models together hold for the results of both."""
    predictors = [model.load() for model in dict.fromkeys(routes.models.values())]
    for predictor in predictors:
        predictor.warm_up()
    return ModelFacts(
        name=" + ".join(predictor.name for predictor in predictors),
        lang=predictors[0].lang,
        threshold=min(predictor.threshold for predictor in predictors),
        fingerprint=" ".join(predictor.fingerprint for predictor in predictors),
        max_length=min(predictor.max_length for predictor in predictors),
    )


def _extract(routes: Routes, texts: Texts) -> Found:
    found: dict[tuple[str, str], tuple[Opinion, ...]] = {}
    for lang in dict.fromkeys(lang for text, lang in texts if text):
        own = [pair for pair in texts if pair[0] and pair[1] == lang]
        opinions = routes.model_of(lang).load().extract([text for text, _ in own], lang)
        found.update(zip(own, opinions, strict=True))
    return [found.get(pair, ()) for pair in texts]
