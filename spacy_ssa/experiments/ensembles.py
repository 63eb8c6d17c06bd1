"""The vote of an ensemble's trials, which lands in NAME/SPLIT/CORPUS.json."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from spacy_ssa.experiments.entrants import Entrant
from spacy_ssa.experiments.plan import Ensemble
from spacy_ssa.experiments.trials import Trial
from spacy_ssa.formats.corpora import semeval
from spacy_ssa.metrics.voting import merge


@dataclass(frozen=True)
class Jury(Entrant):
    ensemble: Ensemble
    trials: tuple[Trial, ...]
    data: Path
    root: Path

    @property
    def name(self) -> str:
        return self.ensemble.name

    @property
    def corpora(self) -> tuple[str, ...]:
        return self.ensemble.test

    @property
    def folder(self) -> Path:
        return self.root / self.name

    def vote(self, splits: Sequence[str]) -> None:
        """Always afresh: it is quick, and the members may have changed."""
        for corpus, split in product(self.corpora, splits):
            found = [trial.found(corpus, split) for trial in self.trials]
            merged = merge(found, self.ensemble.votes)
            semeval.write(merged, self.predictions(corpus, split), with_text=False)
