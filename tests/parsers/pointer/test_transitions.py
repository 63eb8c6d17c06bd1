import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ssa.core.indexed import TokenOpinion, TokenSentence
from spacy_ssa.graphs.dependency import Arc, decode, encode, join_arcs
from spacy_ssa.parsers.pointer.transitions import Walks, is_legal, oracle, replay


def test_table_one_of_the_paper():
    # Some classmates said that all the instructors were too demanding , but really friendly
    shared = {"holder": (0, 1), "target": (4, 5, 6)}
    opinions = (
        TokenOpinion(expression=(8, 9), polarity="Negative", **shared),
        TokenOpinion(expression=(12, 13), polarity="Positive", **shared),
    )
    arcs = join_arcs(encode(TokenSentence(14, opinions), "head_first"))
    steps = replay(oracle(arcs, 14), 14)

    assert " ".join("M" if s.choice == s.focus else str(s.choice) for s in steps) == (
        "9 13 M 1 M M M 9 13 M 5 M 5 M M 0 M 9 M M M 0 M 13 M"
    )
    assert " ".join(f"{s.focus},{s.last_head}" for s in steps) == (
        "1,-1 1,9 1,13 2,-1 2,1 3,-1 4,-1 5,-1 5,9 5,13 6,-1 6,5 7,-1 7,5 8,-1 9,-1 9,0 10,-1 10,9 "
        "11,-1 12,-1 13,-1 13,0 14,-1 14,13"
    )
    assert Arc(1, 2, "holder#holder") in arcs
    assert decode(arcs) == list(opinions)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.sets(st.tuples(st.integers(0, 6), st.integers(1, 6))))
def test_the_oracle_builds_every_arc_but_self_loops_by_legal_steps(pairs):
    steps = replay(oracle([Arc(*pair, "targ") for pair in pairs], 6), 6)
    walks = Walks.pad([steps], torch.device("cpu"))
    legal = is_legal(walks.focus, walks.last_head, torch.ones(1, 7, dtype=torch.bool))

    built = [(step.choice, step.focus) for step in steps if step.choice != step.focus]
    assert sorted(built) == sorted(pair for pair in pairs if pair[0] != pair[1])
    assert legal.gather(-1, walks.choice[..., None]).all()


def test_earlier_heads_and_padding_are_illegal():
    legal = is_legal(torch.tensor([[1]]), torch.tensor([[2]]), torch.arange(5)[None] < 4)

    assert legal.flatten().tolist() == [False, True, False, True, False]
