import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ssa.core.indexed import TokenOpinion, to_indices
from spacy_ssa.formats.corpora import semeval
from spacy_ssa.graphs.anchored import Edge, Graph, LabeledEdge, Node, NodeCentric
from tests.strategies import opinions_over

both = pytest.mark.parametrize("form", [NodeCentric, LabeledEdge])
# I actually enjoyed the bad acting
ENJOYED = TokenOpinion(holder=(0,), expression=(2,), target=(3, 4, 5), polarity="Positive")
BAD = TokenOpinion(expression=(4,), target=(3, 5), polarity="Negative", intensity="Strong")


def round_trip(form, opinions):
    return form.decode(form.encode(opinions))


def opinion(holder=(), target=(), polarity="Positive"):
    return TokenOpinion(expression=(9,), holder=holder, target=target, polarity=polarity)


opinions = opinions_over(4, TokenOpinion, lambda chosen: tuple(sorted(chosen)))


@both
def test_nested_targets_survive(form):
    assert round_trip(form, [ENJOYED, BAD]) == [ENJOYED, BAD]


def test_node_centric_graphs_label_their_nodes():
    graph = NodeCentric.encode([ENJOYED])

    assert graph.nodes == (Node("Positive", (2,)), Node("Target", (3, 4, 5)), Node("Source", (0,)))
    assert graph.edges == (Edge(0, 1, None), Edge(0, 2, None))


def test_labeled_edge_graphs_label_their_edges():
    graph = LabeledEdge.encode([ENJOYED])

    assert [node.anchors for node in graph.nodes] == [(), (2,), (3, 4, 5), (0,)]
    assert graph.edges == (Edge(0, 1, "Positive"), Edge(1, 2, "Target"), Edge(1, 3, "Source"))


@both
@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(opinions, max_size=5, unique_by=lambda o: o.expression))
def test_opinions_with_expressions_of_their_own_are_never_lost(form, gold):
    assert round_trip(form, gold) == sorted(gold, key=lambda o: o.expression)


@both
def test_an_expression_keeps_its_targets_apart(form):
    gold = [opinion((0,), (1,)), opinion((0,), (2,))]

    assert round_trip(form, gold) == gold


@both
def test_which_holder_goes_with_which_target_is_lost(form):
    found = round_trip(form, [opinion((0,), (1,)), opinion((2,), (3,))])

    assert found == [opinion((h,), (t,)) for t in (1, 3) for h in (0, 2)]


def test_only_node_centric_graphs_keep_two_polarities_of_one_expression_apart():
    gold = [opinion(target=(1,)), opinion(target=(2,), polarity="Negative")]

    assert round_trip(NodeCentric, gold) == gold
    assert len(round_trip(LabeledEdge, gold)) == 4


def test_a_predicted_graph_gives_each_opinion_once_with_its_best_score():
    nodes = (
        Node("Positive", (9,), score=0.6),
        Node("Positive", (9,), score=0.9),
        Node("Negative", ()),
        Node("Target", (1,)),
    )

    (found,) = NodeCentric.decode(Graph(nodes, (Edge(3, 0, None), Edge(0, 1, None))))

    assert (found.expression, found.target, found.score) == ((9,), (), 0.9)


@both
@pytest.mark.parametrize(
    ("corpus", "lost", "added"),
    [
        ("norec", 2, 0),
        ("multibooked_ca", 1, 1),
        ("multibooked_eu", 0, 0),
        ("opener_en", 0, 0),
        ("opener_es", 0, 0),
        ("mpqa", 3, 0),
        ("darmstadt_unis", 0, 0),
    ],
)
def test_opinions_lost_and_added_on_the_test_splits(shared_data, form, corpus, lost, added):
    sentences = semeval.read(shared_data / corpus / "test.json").records
    gold = [[to_indices(o, s.tokens) for o in s.opinions] for s in sentences]

    def distinct(found_by_record):
        return {
            (place, o.holder, o.target, o.expression, o.polarity)
            for place, found in enumerate(found_by_record)
            for o in found
        }

    wanted, found = distinct(gold), distinct(round_trip(form, record) for record in gold)
    assert wanted & found
    assert (len(wanted - found), len(found - wanted)) == (lost, added)
