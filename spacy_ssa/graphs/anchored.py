"""Opinions as graphs whose nodes are anchored to tokens: two of PERIN's encodings.

Both join an expression to its holders and targets, and decode one opinion for each holder and
target. So they lose which holder goes with which target when an expression has several of both.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from spacy_ssa.core.indexed import Indices, TokenOpinion

HOLDER = "Source"
TARGET = "Target"


@dataclass(frozen=True, slots=True)
class Node:
    """An expression's node passes its `intensity` and `score` on to its opinions."""

    label: str | None
    anchors: Indices
    intensity: str | None = None
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Edge:
    """`source` and `target` are positions in the graph's nodes."""

    source: int
    target: int
    label: str | None


@dataclass(frozen=True, slots=True)
class Graph:
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]


class NodeCentric:
    """A node is labelled with a polarity, `HOLDER` or `TARGET`. Edges have no labels."""

    @staticmethod
    def encode(opinions: Sequence[TokenOpinion]) -> Graph:
        places: dict[tuple[str, Indices], int] = {}
        intensities: dict[int, str | None] = {}
        edges = []
        for opinion in opinions:
            source = places.setdefault((opinion.polarity, opinion.expression), len(places))
            intensities.setdefault(source, opinion.intensity)
            for label, anchors in _arguments(opinion):
                edges.append(Edge(source, places.setdefault((label, anchors), len(places)), None))
        nodes = (Node(*key, intensities.get(place)) for key, place in places.items())
        return Graph(tuple(nodes), tuple(dict.fromkeys(edges)))

    @staticmethod
    def decode(graph: Graph) -> list[TokenOpinion]:
        """Edges that do not lead from an expression to a holder or target are ignored."""
        edges = [Edge(e.source, e.target, graph.nodes[e.target].label) for e in graph.edges]
        labels = ((place, node.label) for place, node in enumerate(graph.nodes))
        return _opinions(Graph(graph.nodes, tuple(edges)), labels)


class LabeledEdge:
    """A node is a distinct phrase, without a label. Node 0 is the root, which has no anchors.

    An edge labelled with a polarity leads from the root to each expression, and edges labelled
    `HOLDER` and `TARGET` lead on from there. One pair of nodes may have several edges.
    """

    @staticmethod
    def encode(opinions: Sequence[TokenOpinion]) -> Graph:
        places: dict[Indices, int] = {(): 0}
        intensities: dict[int, str | None] = {}
        edges = []
        for opinion in opinions:
            source = places.setdefault(opinion.expression, len(places))
            intensities.setdefault(source, opinion.intensity)
            edges.append(Edge(0, source, opinion.polarity))
            for label, anchors in _arguments(opinion):
                edges.append(Edge(source, places.setdefault(anchors, len(places)), label))
        nodes = (Node(None, anchors, intensities.get(place)) for anchors, place in places.items())
        return Graph(tuple(nodes), tuple(dict.fromkeys(edges)))

    @staticmethod
    def decode(graph: Graph) -> list[TokenOpinion]:
        """Any edge labelled with a polarity makes its end an expression, wherever it starts."""
        return _opinions(graph, ((edge.target, edge.label) for edge in graph.edges))


def _arguments(opinion: TokenOpinion) -> list[tuple[str, Indices]]:
    phrases = ((TARGET, opinion.target), (HOLDER, opinion.holder))
    return [(label, anchors) for label, anchors in phrases if anchors]


def _opinions(graph: Graph, labels: Iterable[tuple[int, str | None]]) -> list[TokenOpinion]:
    """The distinct opinions of the nodes that `labels` gives a polarity."""
    arguments: dict[tuple[int, str | None], list[Indices]] = {}
    for edge in graph.edges:
        if anchors := graph.nodes[edge.target].anchors:
            arguments.setdefault((edge.source, edge.label), []).append(anchors)
    found: dict[tuple[Indices, Indices, Indices, str], TokenOpinion] = {}
    for place, label in sorted(labels, key=lambda item: -(graph.nodes[item[0]].score or 0)):
        node = graph.nodes[place]
        if label is None or label in (HOLDER, TARGET) or not node.anchors:
            continue
        holders, targets = (arguments.get((place, role), [()]) for role in (HOLDER, TARGET))
        for holder, target in product(holders, targets):
            opinion = TokenOpinion(
                holder=holder,
                target=target,
                expression=node.anchors,
                polarity=label,
                intensity=node.intensity,
                score=node.score,
            )
            found.setdefault((node.anchors, target, holder, label), opinion)
    return [found[key] for key in sorted(found)]
