"""What a grid scores: a trial, or an ensemble of them."""

from abc import ABC, abstractmethod
from dataclasses import replace
from pathlib import Path

from spacy_ssa.core.record import Record
from spacy_ssa.datasets.annotations import read_annotations
from spacy_ssa.formats.corpora import semeval
from spacy_ssa.formats.options import ReadOptions
from spacy_ssa.metrics.scores import evaluate

_AS_PUBLISHED = ReadOptions(repair=False)


class Entrant(ABC):
    """Keeps predictions without text in its folder. `data` is the folder of fetched corpora."""

    data: Path

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def corpora(self) -> tuple[str, ...]:
        """Those that it is scored on."""

    @property
    @abstractmethod
    def folder(self) -> Path: ...

    def predictions(self, corpus: str, split: str) -> Path:
        return self.folder / split / f"{corpus}.json"

    def found(self, corpus: str, split: str) -> list[Record]:
        options = replace(_AS_PUBLISHED, tokenized=False)
        return list(semeval.read(self.predictions(corpus, split), options).records)

    def sf1(self, corpus: str, split: str) -> float:
        """As `spacy-ssa evaluate --official` gives it. Holders count where they were labelled."""
        gold = read_annotations(self.data / corpus / split, None, _AS_PUBLISHED).records
        unlabelled = not any("holder" in record.roles for record in gold)
        found = self.found(corpus, split)
        return evaluate(gold, found, official=True, ignore_holders=unlabelled).sf1.f1
