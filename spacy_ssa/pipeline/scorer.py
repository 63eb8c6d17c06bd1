"""Our scores, as spaCy's training table and `nlp.evaluate` want them."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

from spacy.training import Example

from spacy_ssa.core.record import Record
from spacy_ssa.doc.records import to_record
from spacy_ssa.doc.span_group import DEFAULT_KEY, read_opinions
from spacy_ssa.metrics.scores import Scores, evaluate
from spacy_ssa.pipeline.gold import gold_opinions


@dataclass(frozen=True)
class Scorer:
    """`encoding` is the dependency encoding whose arcs UF1 and LF1 count."""

    encoding: str = "head_first"

    def __call__(
        self, examples: Iterable[Example], *, spans_key: str = DEFAULT_KEY, **_: Any
    ) -> dict[str, float]:
        gold, predicted = [], []
        for number, example in enumerate(examples):
            gold_opinions(example, spans_key)
            gold.append(to_record(example.reference, str(number), spans_key))
            found = read_opinions(example.predicted, spans_key) or ()
            predicted.append(Record(id=str(number), text=gold[-1].text, opinions=found))
        return flat_scores(evaluate(gold, predicted, encoding=self.encoding), spans_key)


def flat_scores(scores: Scores, spans_key: str) -> dict[str, float]:
    """Each F1 under its own name, with `_p` and `_r` for its precision and recall."""
    prefix = "" if spans_key == DEFAULT_KEY else f"{spans_key}_"
    flat: dict[str, float] = {}
    for field in fields(scores):
        name = prefix + (field.name if field.name.endswith("f1") else f"{field.name}_f1")
        own = getattr(scores, field.name)
        flat |= {name: own.f1, f"{name}_p": own.precision, f"{name}_r": own.recall}
    return flat
