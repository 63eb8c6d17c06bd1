import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.opinion import Opinion, in_text_order
from spacy_ssa.core.record import Record
from spacy_ssa.formats.corpora import mrp, semeval
from spacy_ssa.formats.options import ReadOptions
from spacy_ssa.metrics.scores import evaluate
from tests.strategies import opinions_in

TEXT = "😍 We love\r\nthe pool/bar."
POOL = {"id": 7, "label": "Target", "anchors": [{"from": 11, "to": 19}]}
LOVE = {"id": 3, "label": "Positive", "anchors": [{"from": 5, "to": 9}]}
GRAPH = {"id": "a", "input": TEXT, "nodes": [POOL, LOVE], "edges": [{"source": 3, "target": 7}]}
OPINION = Opinion(expression=((5, 9),), target=((11, 19),), polarity="Positive")
writers = pytest.mark.parametrize("write", [mrp.write, mrp.write_labeled_edge])


def save(folder, *graphs):
    path = folder / "in.mrp"
    path.write_text("\n".join(map(json.dumps, graphs)))
    return path


opinions = opinions_in(TEXT)


def test_both_forms_and_empty_graphs_are_read(tmp_path):
    labeled_edge = GRAPH | {
        "nodes": [{"id": 0}, LOVE | {"label": "Expression"}, POOL | {"label": None}],
        "edges": [
            {"source": 0, "target": 3, "label": "Positive"},
            {"source": 3, "target": 7, "label": "Target"},
        ],
    }

    reading = mrp.read(save(tmp_path, GRAPH, labeled_edge, {"input": "Room 4."}))

    assert reading.records[:2] == (Record(id="a", text=TEXT, opinions=(OPINION,)),) * 2
    assert reading.records[2] == Record(id="3", text="Room 4.")
    assert not reading.repairs


@writers
@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(found=st.lists(opinions, max_size=3, unique_by=lambda o: o.expression))
def test_opinions_with_expressions_of_their_own_survive(tmp_path_factory, write, found):
    sentence = Record(id="007", text=TEXT, opinions=in_text_order(found))
    path = tmp_path_factory.getbasetemp() / "any.mrp"

    assert not write([sentence], path)
    assert mrp.read(path).records == (sentence,)


@writers
def test_the_writer_reports_lost_opinions(tmp_path, write):
    no_target = Opinion(expression=OPINION.expression, polarity="Positive")

    (loss,) = write([Record(id="a", text=TEXT, opinions=(OPINION, no_target))], tmp_path / "o")

    assert 'encoding loses an opinion (Positive, expression "love")' in str(loss)


def test_stray_nodes_and_anchors_are_reported(tmp_path):
    nodes = [POOL, LOVE | {"anchors": [{"from": 20, "to": 10**12}]}]

    reading = mrp.read(save(tmp_path, GRAPH | {"nodes": nodes, "edges": []}))

    assert reading.records[0].opinions[0].expression == ((20, 24),)
    assert [repair.kind for repair in reading.repairs] == [
        "ignored a node that belongs to no opinion",
        "cut a span to the length of its text",
    ]


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"input": None}, '"input" is missing'),
        ({"framework": "amr"}, 'framework "amr", not of sentiment'),
        ({"nodes": [LOVE]}, "from 3 to 7 names a node that is not there"),
        ({"nodes": [LOVE, LOVE]}, "two nodes have the same id"),
        ({"nodes": [POOL, LOVE | {"anchors": [[5, 9]]}]}, 'not an object with "from"'),
        ({"nodes": [POOL, LOVE | {"properties": ["Intensity"]}]}, 'as many "values"'),
    ],
)
def test_a_bad_graph_is_named_and_the_rest_are_read(tmp_path, change, problem):
    path = save(tmp_path, GRAPH, GRAPH | {"id": "b"} | change)

    reading = mrp.read(path)

    assert [sentence.id for sentence in reading.records] == ["a"]
    assert reading.repairs[0].record == "line 2 (id b)"
    assert problem in reading.repairs[0].detail
    with pytest.raises(SsaError, match=problem):
        mrp.read(path, ReadOptions(repair=False))


@pytest.mark.parametrize(
    ("form", "write"), [("node_centric", mrp.write), ("labeled_edge", mrp.write_labeled_edge)]
)
def test_the_published_graphs_are_read_and_written(shared_data, tmp_path, form, write):
    path = shared_data / "mrp" / form / "multibooked_eu_legacy" / "dev.mrp"
    gold_path = shared_data / "multibooked_eu_legacy" / "dev.json"
    gold = semeval.read(gold_path).records

    def graphs(file):
        for graph in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
            nodes = {
                node["id"]: (node.get("label"), sorted(map(str, node.get("anchors", []))))
                for node in graph.get("nodes", [])
            }
            edges = graph.get("edges", [])
            links = {str((nodes[e["source"]], nodes[e["target"]], e.get("label"))) for e in edges}
            yield graph["id"], graph["input"], links, {str(nodes[t]) for t in graph.get("tops", [])}

    write(semeval.read(gold_path, ReadOptions(repair=False)).records, tmp_path / "ours.mrp")

    assert evaluate(gold, mrp.read(path).records).sf1.f1 == 1
    assert list(graphs(tmp_path / "ours.mrp")) == list(graphs(path))
