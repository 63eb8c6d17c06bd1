"""Training examples from records, and their batches."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from spacy.language import Language
from spacy.training import Example

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.indexed import to_offsets
from spacy_ssa.core.offsets import shift
from spacy_ssa.core.record import Record
from spacy_ssa.datasets.annotations import read_annotations
from spacy_ssa.doc.records import blank_doc, gold_doc
from spacy_ssa.doc.segments import segments
from spacy_ssa.doc.span_group import DEFAULT_KEY
from spacy_ssa.nn.batching import length_batches
from spacy_ssa.pipeline.gold import by_segment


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
        records: Sequence[Record] = read_annotations(self.path).records
        if self.by_sentence:
            records = single_sentences(records, nlp)
        return iter(to_examples(records, nlp, self.spans_key))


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


def to_examples(records: Iterable[Record], nlp: Language, key: str) -> list[Example]:
    return [Example(blank_doc(record, nlp), gold_doc(record, nlp, key)) for record in records]


def single_sentences(records: Iterable[Record], nlp: Language) -> list[Record]:
    """Cut records as the pipe would. An opinion keeps what lies in its expression's sentence."""
    found = []
    for record in records:
        parts = [] if record.whole or record.analyses else segments(blank_doc(record, nlp))
        if len(parts) < 2:
            found.append(record)
            continue
        for part, opinions in zip(parts, by_segment(record.opinions, parts), strict=True):
            start, end = part.offsets[0][0], part.offsets[-1][1]
            tokens = shift(part.offsets, -start)
            own = tuple(to_offsets(opinion, tokens) for opinion in opinions)
            text = record.text[start:end]
            found.append(replace(record, text=text, tokens=tokens, opinions=own, whole=True))
    return found
