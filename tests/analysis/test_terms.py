import pytest

from spacy_ssa.analysis.terms import Terms

TERMS = {
    "Rooms": ["room"],
    "Service": ["room service", "staff"],
    "Pool": [],
    "Team": ["staff"],
    "Views": [],
    "Crashes": ["crash", "log in"],
}


@pytest.mark.parametrize(
    ("target", "expression", "expected"),
    [
        ("our double Rooms", "", ["Rooms"]),
        ("room service", "", ["Service"]),
        ("pool staff", "", ["Service", "Team"]),
        ("mushroom", "", []),
        ("View from the room", "", ["Views"]),
        ("size of the pools", "", ["Pool"]),
        ("The app", "keeps crashing", ["Crashes"]),
        ("room", "never logged in", ["Rooms", "Crashes"]),
    ],
)
def test_the_head_noun_and_the_expression_decide(target, expression, expected):
    assert Terms(TERMS, "en").categories(target, expression) == expected
