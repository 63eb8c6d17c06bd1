import random
from dataclasses import astuple

import pytest

from spacy_ssa.metrics.scores import evaluate
from spacy_ssa.metrics.thresholds import above, best_threshold, threshold_curve

TEXT = "We love the big pool"


@pytest.mark.parametrize("ignore_holders", [False, True])
def test_each_point_of_the_curve_is_the_score_of_what_its_threshold_keeps(record, ignore_holders):
    choose = random.Random(0).choice
    options = (["love", "love the", "big"], ["pool", "big pool", ""], ["We", ""], ["Pos", "Neg"])
    scores = [None, 0.1, 0.3, 0.57, 0.6, 0.9]
    gold, predicted = (
        [
            record(TEXT, *((*map(choose, options), choose(scores)) for _ in range(n)), id=str(id))
            for id, n in enumerate(sizes * 8)
        ]
        for sizes in ([0, 1, 2, 3], [2, 0, 5, 4])
    )

    curve = threshold_curve(gold, predicted, ignore_holders=ignore_holders)

    assert curve[0].sf1.recall > curve[-1].sf1.recall > 0
    for point in (curve[index] for index in (0, 30, 31, 57, 58, 100)):
        kept = above(predicted, point.threshold)
        expected = evaluate(gold, kept, ignore_holders=ignore_holders).sf1
        assert astuple(point.sf1) == pytest.approx(astuple(expected))


def test_the_best_threshold_lies_midway_between_wrong_and_right_opinions(record):
    right, wrong = ("love", "pool", "", "Positive", 0.8), ("big", "We", "", "Negative", 0.4)

    threshold, sf1 = best_threshold([record(TEXT, right)], [record(TEXT, right, wrong)])

    assert threshold == pytest.approx(0.6, abs=0.011)
    assert sf1.f1 == 1


def test_a_model_that_finds_nothing_gets_the_middle_threshold(record):
    threshold, sf1 = best_threshold([record(TEXT, ("love",))], [record(TEXT)])

    assert (threshold, sf1.f1) == (0.5, 0)
