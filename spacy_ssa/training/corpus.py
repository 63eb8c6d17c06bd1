"""The corpus reader and the batcher that configs name."""

import random
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from spacy_ssa.core.errors import SsaError, summarize
from spacy_ssa.datasets.annotations import read_annotations
from spacy_ssa.doc.span_group import DEFAULT_KEY
from spacy_ssa.nn.batching import length_batches
from spacy_ssa.training.examples import sentence_examples, to_examples


@dataclass(frozen=True)
class Corpus:
    """Reads any format of annotations, and keeps a corpus's own tokens, sentences and syntax.

    by_sentence: Make each sentence of a longer record an example, which batches better.
    """

    path: Path | None
    by_sentence: bool = False
    spans_key: str = DEFAULT_KEY

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if self.path is None:
            raise SsaError("The corpus has no path. Give --paths.train and --paths.dev.")
        records = read_annotations(self.path).records
        if not self.by_sentence:
            return iter(to_examples(records, nlp, self.spans_key))
        examples, _, repairs = sentence_examples(records, nlp, self.spans_key, str(self.path))
        for line in summarize(repairs):
            warnings.warn(line, stacklevel=2)
        return iter(examples)


@dataclass(frozen=True)
class ByLength:
    """Shuffled batches of about `tokens` tokens, padding included, from examples of like length.

    keep_empty: The share of the examples without opinions that each epoch draws anew.
    """

    tokens: int = 320
    keep_empty: float = 1.0
    spans_key: str = DEFAULT_KEY

    def __call__(self, examples: Iterable[Example]) -> Iterator[list[Example]]:
        items = [example for example in examples if self._keeps(example)]
        # The noise gives an example other neighbours in each epoch.
        lengths = [len(example) * random.uniform(0.9, 1.1) for example in items]
        batches = length_batches(lengths, self.tokens)
        random.shuffle(batches)
        return ([items[index] for index in batch] for batch in batches)

    def _keeps(self, example: Example) -> bool:
        has_opinions = len(example.reference.spans.get(self.spans_key, ()))
        return bool(has_opinions or self.keep_empty >= 1 or random.random() < self.keep_empty)
