from dataclasses import replace
from itertools import permutations

import pytest
import torch

from spacy_ssa.core.indexed import TokenOpinion, TokenSentence
from spacy_ssa.parsers.perin.family import HEADS, PerinFamily, suppress_overlaps
from spacy_ssa.parsers.perin.matching import match

WIDTH = 32


def opinion(expression, target=(), holder=(), polarity="Positive", **others):
    return TokenOpinion(
        expression=expression, target=target, holder=holder, polarity=polarity, **others
    )


GOLD = [
    # I actually enjoyed the bad acting
    TokenSentence(
        6,
        (
            opinion((2,), (3, 4, 5), (0,), intensity="Strong"),
            opinion((4,), (5,), polarity="Negative", intensity="Slight"),
        ),
    ),
    # One expression has two targets, and another expression lies inside it.
    TokenSentence(
        7,
        (
            opinion((3, 4, 6), (0,), intensity="Slight"),
            opinion((3, 4, 6), (1,), intensity="Slight"),
            opinion((4,), (5,), polarity="Negative", intensity="Strong"),
        ),
    ),
    TokenSentence(3),
]


def setup(head, **settings):
    torch.manual_seed(0)
    family = PerinFamily(head=head, hidden=32, **{"lstm": 16, **settings})
    return family.build(WIDTH, family.find_labels(GOLD)), torch.randn(len(GOLD), 7, WIDTH)


def learn(parser, vectors, steps, gold=GOLD):
    optimizer = torch.optim.Adam(parser.parameters(), 0.01)
    for _ in range(steps):
        optimizer.zero_grad()
        parser.loss(vectors, gold).backward()
        optimizer.step()
    parser.eval()


@pytest.mark.parametrize(
    ("head", "settings"),
    [*((head, {}) for head in HEADS), ("node_centric", {"lstm": 0, "n_layers": 1, "focal": 2})],
)
def test_it_learns_nested_shared_and_broken_phrases(head, settings):
    parser, vectors = setup(head, **settings)
    learn(parser, vectors, 120)
    with torch.no_grad():
        found = parser.parse(vectors, GOLD)

    sure = [{replace(o, score=None) for o in own if o.score > 0.5} for own in found]
    assert sure == [set(sentence.opinions) for sentence in GOLD]


@pytest.mark.parametrize("head", HEADS)
@pytest.mark.parametrize("steps", [0, 5])
def test_the_loss_does_not_depend_on_the_order_of_opinions(head, steps):
    parser, vectors = setup(head)
    learn(parser, vectors, steps)
    orders = (replace(GOLD[1], opinions=order) for order in permutations(GOLD[1].opinions))

    assert len({parser.loss(vectors[1:2], [order]).item() for order in orders}) == 1


def test_opinions_of_one_expression_keep_their_order_whichever_query_fits_best():
    parser, _ = setup("opinion_tuple")
    for weights in parser.parameters():
        torch.nn.init.normal_(weights, std=0.2)
    vectors = torch.randn(20, 7, WIDTH)
    queries = parser.queries(vectors, torch.ones(20, 7, dtype=torch.bool))
    gold_queries = parser.head.gold_queries(GOLD[1])

    for matching in match(parser.head, queries, [gold_queries] * 20):
        assert matching == {0: 3, 1: 6, 2: 4}


@pytest.mark.parametrize("head", ["vote", "opinion_tuple"])
@pytest.mark.parametrize("is_labelled", [True, False])
def test_unlabelled_holders_do_not_teach_that_there_is_none(head, is_labelled):
    parser, vectors = setup(head)
    learn(parser, vectors, 1)
    roles = frozenset({"target", "expression"} | ({"holder"} if is_labelled else set()))
    parser.zero_grad()
    parser.loss(vectors[1:2], [replace(GOLD[1], roles=roles)]).backward()

    assert bool(parser.head.anchors.weight.grad[-1].any()) == is_labelled


def test_more_opinions_than_queries_give_a_finite_loss():
    parser, vectors = setup("opinion_tuple")
    crowded = TokenSentence(1, (opinion((0,)), opinion((0,), polarity="Negative")))

    assert parser.loss(vectors[:1, :1], [crowded]).isfinite()


def test_an_echo_is_dropped_but_another_target_or_holder_is_not():
    best = opinion((1, 2), (0,), (5,), score=0.9)
    others = [opinion((1, 2), (3,), (5,), score=0.8), opinion((1, 2), (0,), (6,), score=0.7)]

    assert suppress_overlaps([opinion((2,), (0,), score=0.6), *others, best]) == [best, *others]
