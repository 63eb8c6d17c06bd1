"""Gold without expressions is scored on what it labels."""

from dataclasses import replace

import pytest

from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Record
from spacy_ssa.metrics.mistakes import find_mistakes
from spacy_ssa.metrics.scores import evaluate, headline
from spacy_ssa.metrics.thresholds import above, threshold_curve

TEXT, SOUP, SPOON = "Hot soup, bent soup spoon", ((4, 8),), ((15, 25),)
FOUND = Record(
    id="1",
    text=TEXT,
    opinions=(
        Opinion(expression=((0, 3),), target=SOUP, polarity="Positive", score=0.8),
        Opinion(expression=((10, 14),), target=((20, 25),), polarity="Negative", score=0.5),
        Opinion(expression=((10, 14),), polarity="Negative", score=0.4),
    ),
)


def gold(*labels, roles=()):
    opinions = tuple(Opinion(expression=(), target=t, polarity=p) for t, p in labels)
    return [replace(FOUND, opinions=opinions, roles=frozenset(roles))]


TARGETS = gold((SOUP, "Positive"), (SPOON, "Negative"), roles={"target"})


def test_targets_must_be_exact():
    scores = evaluate(TARGETS, [FOUND])
    assert (headline(TARGETS), scores.sf1.f1, scores.targeted.f1) == ("Targeted F1", 0.5, 0.5)
    assert [mistake.kind for mistake in find_mistakes(TARGETS, [FOUND])] == ["Inexact phrase"]


@pytest.mark.parametrize(
    ("threshold", "label"), [(0, "Negative"), (0.5, "Positive"), (0.9, "Neutral")]
)
def test_a_text_has_the_polarity_that_weighs_most(threshold, label):
    for own in ("Negative", "Positive", "Neutral"):
        assert evaluate(gold(((), own)), above([FOUND], threshold)).sf1.f1 == (own == label)


@pytest.mark.parametrize("wanted", [TARGETS, gold(((), "Positive"))])
def test_the_curve_agrees_with_the_scores(wanted):
    for point in threshold_curve(wanted, [FOUND])[::5]:
        assert point.sf1 == evaluate(wanted, above([FOUND], point.threshold)).sf1
