"""Running many trials side by side."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import torch

from spacy_ssa.core.errors import SsaError
from spacy_ssa.experiments.entrants import Entrant
from spacy_ssa.experiments.trials import Trial
from spacy_ssa.formats.text import read_text, write_text


def run_trials(
    trials: Sequence[Trial], splits: Sequence[str], n_jobs: int | None
) -> Iterator[tuple[Trial, SsaError | None]]:
    """Yield each trial once it has predicted, or with its error. The others go on after one.

    n_jobs: How many train at once. By default one for each core, which gets the most done.
    """
    for trial in trials:
        if trial.is_trained:
            trial.facts()
    n_cores = torch.get_num_threads()
    n_jobs = min(n_jobs or n_cores, sum(not trial.is_trained for trial in trials)) or 1

    def train(trial: Trial) -> None:
        if not trial.is_trained:
            trial.train(max(n_cores // n_jobs, 1))

    pool = ThreadPoolExecutor(n_jobs)
    try:
        running = {pool.submit(train, trial): trial for trial in trials}
        for future in as_completed(running):
            try:
                future.result()
                running[future].predict(splits)
            except SsaError as error:
                yield running[future], error
            else:
                yield running[future], None
    finally:
        # After Ctrl-C, no waiting trial may start.
        pool.shutdown(cancel_futures=True)


def keep_best(entrants: Sequence[Entrant], folder: Path) -> None:
    """For each corpus, copy the test predictions of the entrant that is best on its dev split."""
    for corpus in dict.fromkeys(corpus for own in entrants for corpus in own.corpora):
        scores = {own: own.sf1(corpus, "dev") for own in entrants if corpus in own.corpora}
        best = max(scores, key=scores.__getitem__)
        write_text(folder / f"{corpus}.json", read_text(best.predictions(corpus, "test")))
