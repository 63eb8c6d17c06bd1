"""Scoring a model on dev data, and choosing its threshold there."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from spacy.language import Language

from spacy_ssa.core.record import Record
from spacy_ssa.doc.records import to_record
from spacy_ssa.metrics.pairing import labels_targets
from spacy_ssa.metrics.thresholds import best_threshold
from spacy_ssa.pipeline.predictor import Predictor
from spacy_ssa.training.schedules import from_config


@dataclass(frozen=True)
class ChooseThreshold:
    """A `before_to_disk` callback, with which `spacy train` saves the threshold that suits dev."""

    def __call__(self, nlp: Language) -> Language:
        predictor = Predictor(nlp, "in training")
        examples = from_config(nlp, nlp.config["training"]["dev_corpus"])(nlp)
        key = predictor.pipe.spans_key
        dev = [to_record(eg.reference, str(number), key) for number, eg in enumerate(examples)]
        if dev and predictor.pipe.is_trained:
            choose_threshold(predictor, dev)
        return nlp


def choose_threshold(predictor: Predictor, dev: Sequence[Record]) -> list[Record]:
    """Set the threshold that gives the best SF1, and return the predictions that it leaves.

    Labels on whole texts cannot tell a wrong opinion from a right one, so they change nothing.
    """
    if not any(labels_targets(record) or not record.is_partial for record in dev):
        return predictor.predict(dev)
    predictor.pipe.threshold = 0
    candidates = predictor.predict(dev)
    threshold = predictor.pipe.threshold = best_threshold(dev, candidates)[0]
    return [
        replace(record, opinions=tuple(o for o in record.opinions if (o.score or 0) >= threshold))
        for record in candidates
    ]
