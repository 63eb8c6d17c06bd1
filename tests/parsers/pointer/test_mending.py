import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ssa.core.indexed import TokenOpinion
from spacy_ssa.graphs.dependency import Arc, decode
from spacy_ssa.parsers.pointer.mending import mend

ROOT, INNER, TARGET = (0, 4, "exp-Good"), (4, 5, "IN:exp-Good"), (4, 1, "targ")
LABELS = ["exp-Good", "IN:exp-Good", "IN:exp-Bad", "targ", "IN:targ", "holder#targ", "IN:holder"]


def recovered(arcs):
    return decode(mend([Arc(*arc) for arc in arcs], lambda position: f"Guess{position}"))


@pytest.mark.parametrize(
    "arcs",
    [
        pytest.param([ROOT, INNER, TARGET], id="consistent"),
        pytest.param([INNER, TARGET], id="no root"),
        pytest.param([ROOT, INNER, (5, 1, "targ")], id="link to an inner token"),
        pytest.param([ROOT, INNER, (3, 1, "targ")], id="link to a neighbour"),
        pytest.param([ROOT, (4, 5, "IN:exp-Bad"), TARGET], id="two polarities"),
        pytest.param([(5, 4, "IN:exp-Good"), INNER, TARGET], id="cycle"),
        pytest.param([ROOT, INNER, TARGET, (0, 2, "targ")], id="target at the root"),
    ],
)
def test_near_misses_give_the_intended_opinion(arcs):
    assert recovered(arcs) == [TokenOpinion(target=(0,), expression=(3, 4), polarity="Good")]


def test_chains_become_one_phrase():
    chains = [(5, 6, "IN:exp-Good"), (1, 2, "IN:targ"), (2, 3, "IN:targ")]

    assert recovered([ROOT, INNER, TARGET, *chains]) == [
        TokenOpinion(target=(0, 1, 2), expression=(3, 4, 5), polarity="Good")
    ]


def test_a_link_far_from_any_expression_makes_a_new_one():
    assert recovered([ROOT, (9, 8, "targ")]) == [
        TokenOpinion(expression=(3,), polarity="Good"),
        TokenOpinion(target=(7,), expression=(8,), polarity="Guess9"),
    ]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(1, 6), st.sampled_from(LABELS))))
def test_any_graph_gives_unrepeated_opinions_within_the_sentence(arcs):
    opinions = recovered(arcs)

    assert len(set(opinions)) == len(opinions)
    assert all(o.expression for o in opinions)
    assert all(0 <= i < 6 for o in opinions for i in (*o.holder, *o.target, *o.expression))
