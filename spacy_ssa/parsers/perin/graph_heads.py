"""The node-centric and labeled-edge heads: a query is a node, and pairs of them are edges."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.indexed import TokenOpinion, TokenSentence
from spacy_ssa.graphs.anchored import HOLDER, TARGET, Edge, Graph, LabeledEdge, Node, NodeCentric
from spacy_ssa.nn.parser import Labels
from spacy_ssa.parsers.perin.classifiers import Classifier
from spacy_ssa.parsers.perin.head import (
    Floats,
    GoldQuery,
    Head,
    QueryOutputs,
    anchored,
    query_numbers,
)
from spacy_ssa.parsers.perin.matching import match
from spacy_ssa.parsers.perin.queries import Queries
from spacy_ssa.parsers.perin.settings import HeadSettings

Nodes = dict[int, int]
"""From a gold node's place in its graph to the query that learns it."""


class GraphHead(Head):
    n_masks = 1
    encoding: type[NodeCentric] | type[LabeledEdge]
    edge_labels: tuple[str | None, ...]

    def __init__(self, width: int, labels: Labels, settings: HeadSettings) -> None:
        super().__init__(width, labels, settings)
        self.edges = self.pair_scorer(width, len(self.edge_labels), settings.edge_dropout)

    def loss(self, queries: Queries, gold: Sequence[TokenSentence]) -> Tensor:
        graphs = [self.encoding.encode(sentence.opinions) for sentence in gold]
        gold_queries = [
            {
                place: GoldQuery(self.label_of(node.label), (node.anchors,), node.intensity)
                for place, node in enumerate(graph.nodes)
                if node.anchors
            }
            for graph in graphs
        ]
        matchings = match(self, queries, [list(own.values()) for own in gold_queries])
        nodes = [
            {place: matching[i] for i, place in enumerate(own) if i in matching}
            for own, matching in zip(gold_queries, matchings, strict=True)
        ]
        taught = [
            {query: own[place] for place, query in matched.items()}
            for own, matched in zip(gold_queries, nodes, strict=True)
        ]
        return self.query_loss(queries, taught) + self.edge_loss(queries, graphs, nodes, gold)

    def edge_loss(
        self,
        queries: Queries,
        graphs: Sequence[Graph],
        nodes: Sequence[Nodes],
        gold: Sequence[TokenSentence],
    ) -> Tensor:
        numbers = query_numbers([list(own.values()) for own in nodes], queries.vectors.device)
        scores = self.edges(*queries.select(numbers), *queries.select(numbers))
        is_edge, weights = np.zeros((2, *scores.shape), dtype=np.float32)
        for row, (graph, own, sentence) in enumerate(zip(graphs, nodes, gold, strict=True)):
            slots = {place: slot for slot, place in enumerate(own)}
            for kind, label in enumerate(self.edge_labels):
                is_labelled = label != HOLDER or "holder" in sentence.roles
                weights[row, : len(own), kind, : len(own)] = is_labelled
            for edge in graph.edges:
                if edge.source in slots and edge.target in slots:
                    kind = self.edge_labels.index(edge.label)
                    is_edge[row, slots[edge.source], kind, slots[edge.target]] = 1
        wanted, weight = (torch.from_numpy(a).to(scores.device) for a in (is_edge, weights))
        return functional.binary_cross_entropy_with_logits(scores, wanted, weight, reduction="sum")

    def parse(self, queries: Queries) -> list[list[TokenOpinion]]:
        outputs, numbers = self.predict(queries)
        vectors, positions = queries.select(numbers)
        edges = self.edges(vectors, positions, vectors, positions).sigmoid().cpu().numpy()
        polarities = self.root_edges(vectors).cpu().numpy()
        return [
            self.encoding.decode(self.graph(own, self._edges(own, edges[row]), polarities[row]))
            for row, own in enumerate(outputs)
        ]

    def evidence(self, queries: Queries) -> tuple[Tensor, Tensor]:
        raise SsaError(
            "The node_centric and labeled_edge heads cannot learn from labels that have no "
            'expression. Set "head" to "vote", or leave those texts out.'
        )

    def root_edges(self, vectors: Tensor) -> Tensor:
        """RETURNS: (batch, n_selected, n_polarities), or nothing on the last axis."""
        return vectors[..., :0]

    @abstractmethod
    def graph(self, outputs: QueryOutputs, edges: list[Edge], root_edges: Floats) -> Graph: ...

    def node(self, outputs: QueryOutputs, query: int, label: str | None, score: float) -> Node:
        intensity = self.intensity_of(outputs.intensities[query])
        return Node(label, anchored(outputs.masks[query, 0]), intensity, score)

    def _edges(self, outputs: QueryOutputs, probabilities: Floats) -> list[Edge]:
        """A faint node may still be a low-scoring expression, but is nobody's holder or target."""
        n_nodes = len(outputs.labels)
        is_edge = (probabilities[:n_nodes, :, :n_nodes] > 0.5) & (outputs.labels[:, 0] <= 0.5)
        return [
            Edge(source, target, self.edge_labels[kind])
            for source, kind, target in np.argwhere(is_edge).tolist()
        ]


class NodeCentricHead(GraphHead):
    encoding = NodeCentric
    edge_labels = (None,)

    def label_names(self, labels: Labels) -> tuple[str | None, ...]:
        return (HOLDER, TARGET, *labels.polarities)

    def graph(self, outputs: QueryOutputs, edges: list[Edge], root_edges: Floats) -> Graph:
        nodes = (
            self.node(outputs, query, self.names[labels.argmax()], float(labels.max()))
            for query, labels in enumerate(outputs.labels[:, 1:])
        )
        return Graph(tuple(nodes), tuple(edges))


class LabeledEdgeHead(GraphHead):
    """Each edge label is a decision of its own, as one pair of nodes may have several edges."""

    encoding = LabeledEdge
    edge_labels = (HOLDER, TARGET)

    def __init__(self, width: int, labels: Labels, settings: HeadSettings) -> None:
        super().__init__(width, labels, settings)
        # The root is one fixed vector, so its biaffine product with a node is a linear layer.
        self.root = Classifier(width, len(labels.polarities), dropout=settings.edge_dropout)

    def label_names(self, labels: Labels) -> tuple[str | None, ...]:
        return (None,)

    def root_edges(self, vectors: Tensor) -> Tensor:
        return torch.sigmoid(self.root(vectors))

    def edge_loss(
        self,
        queries: Queries,
        graphs: Sequence[Graph],
        nodes: Sequence[Nodes],
        gold: Sequence[TokenSentence],
    ) -> Tensor:
        scores = self.root(queries.vectors)
        wanted, weight = torch.zeros_like(scores), torch.zeros_like(scores)
        for row, (graph, own) in enumerate(zip(graphs, nodes, strict=True)):
            weight[row, list(own.values())] = 1
            for edge in graph.edges:
                if edge.source == 0 and edge.target in own:
                    wanted[row, own[edge.target], self.labels.polarities.index(edge.label)] = 1
        loss = functional.binary_cross_entropy_with_logits(scores, wanted, weight, reduction="sum")
        return loss + super().edge_loss(queries, graphs, nodes, gold)

    def graph(self, outputs: QueryOutputs, edges: list[Edge], root_edges: Floats) -> Graph:
        nodes = [Node(None, ())]
        edges = [Edge(edge.source + 1, edge.target + 1, edge.label) for edge in edges]
        for query, presence in enumerate(outputs.labels[:, 1]):
            polarities = root_edges[query]
            nodes.append(self.node(outputs, query, None, float(presence * polarities.max())))
            edges.append(Edge(0, query + 1, self.labels.polarities[polarities.argmax()]))
        return Graph(tuple(nodes), tuple(edges))
