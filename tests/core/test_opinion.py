import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.opinion import Opinion, in_text_order
from tests.strategies import opinions_in

TEXT = "😍 We love the pool\r\nvery much"
opinions = opinions_in(TEXT, score=st.none() | st.floats(0, 1))


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(opinions)
def test_an_opinion_survives_json(opinion):
    assert Opinion.from_dict(json.loads(json.dumps(opinion.to_dict(TEXT))), TEXT) == opinion


def test_a_dict_has_each_phrase_with_its_words_and_offsets():
    opinion = Opinion(target=((10, 18),), expression=((5, 9), (20, 29)), polarity="Positive")

    assert opinion.to_dict(TEXT) == {
        "holder": None,
        "target": {"text": "the pool", "offsets": [[10, 18]]},
        "expression": {"text": "love very much", "offsets": [[5, 9], [20, 29]]},
        "polarity": "Positive",
        "intensity": None,
        "score": None,
    }


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"expression": None}, "needs an expression and a polarity"),
        ({"polarity": ""}, "needs an expression and a polarity"),
        ({"intensity": 3}, "intensity 3 is not a label"),
        ({"score": 1.5}, r"not in \[0, 1\]"),
        ({"score": float("nan")}, r"not in \[0, 1\]"),
        ({"target": "the pool"}, "target 'the pool' is not a phrase"),
        ({"target": {"offsets": [10, 18]}}, "is not a phrase"),
        ({"target": {"offsets": [[10.5, 18]]}}, "is not a phrase"),
        ({"target": {"offsets": [[10, 10]]}}, "empty or outside the text"),
        ({"holder": {"offsets": [[10, 99]]}}, "outside the text, which has 29 characters"),
        ({"target": {"text": "the pool", "offsets": [[11, 19]]}}, "its offsets select 'he pool"),
    ],
)
def test_a_bad_dict_is_refused_with_the_cause(change, message):
    sound = {"expression": {"offsets": [[5, 9]]}, "polarity": "Positive"}

    with pytest.raises(SsaError, match=message):
        Opinion.from_dict(sound | change, TEXT)


def test_text_order_follows_the_expression_and_then_the_target():
    first = Opinion(expression=((5, 9),), target=((10, 13),), polarity="Positive")
    second = Opinion(expression=((5, 9),), target=((14, 18),), polarity="Negative")
    third = Opinion(expression=((20, 24),), target=((2, 4),), polarity="Negative")

    assert in_text_order([third, second, first]) == (first, second, third)
