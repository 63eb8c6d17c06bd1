"""Making a predicted graph consistent, so that recovery keeps what it nearly got right.

Each word picks its heads alone. Where a phrase's boundary is in doubt, they disagree on which word
heads it, and plain recovery drops every arc that misses.
"""

from collections.abc import Callable, Iterable

from spacy_ssa.core.opinion import Role
from spacy_ssa.graphs.dependency import ROOT, Arc, Relation, relations

# A holder or target that points this near to an expression is taken to mean it.
_NEAR = (0, -1, 1, -2, 2)


def mend(arcs: Iterable[Arc], guess_polarity: Callable[[int], str]) -> list[Arc]:
    """Move each arc to its phrase's head, and give a root to the expressions that lack one.

    arcs: With inside labels.
    guess_polarity: Gives the polarity of a position that has only holders or targets below it.
    """
    graph = _Mending(arcs)
    for head, dependent, relation in graph.parts:
        if relation.inside:
            graph.add_inner(head, dependent, relation)
    for head, dependent, relation in graph.parts:
        if head != ROOT and not relation.inside:
            above = graph.expression_near(head)
            if above not in graph.polarities:
                graph.add_root(above, guess_polarity(above))
            graph.arcs.append(Arc(above, dependent, relation.label))
    return graph.arcs


class _Mending:
    def __init__(self, arcs: Iterable[Arc]) -> None:
        self.parts = [
            (arc.head, arc.dependent, relation)
            for arc in arcs
            for relation in relations(arc.label)
            # Expressions' heads attach to the root, and nothing else does.
            if (arc.head == ROOT) == (relation.role == "expression" and not relation.inside)
        ]
        self.phrase_heads = {(r.role, token) for _, token, r in self.parts if not r.inside}
        self.parents = {(r.role, token): head for head, token, r in self.parts if r.inside}
        self.arcs: list[Arc] = []
        self.polarities: dict[int, list[str]] = {}
        self.in_expressions: set[int] = set()
        for head, dependent, relation in self.parts:
            if head == ROOT:
                self.add_root(dependent, relation.polarity)

    def add_root(self, position: int, polarity: str) -> None:
        self.polarities.setdefault(position, []).append(polarity)
        self.in_expressions.add(position)
        self.arcs.append(Arc(ROOT, position, Relation("expression", polarity).label))

    def add_inner(self, head: int, dependent: int, relation: Relation) -> None:
        above = self._top(relation.role, head)
        if relation.role == "expression":
            self.in_expressions.add(dependent)
            if above not in self.polarities:
                self.add_root(above, relation.polarity)
            if relation.polarity not in self.polarities[above]:
                relation = relation._replace(polarity=self.polarities[above][0])
        self.arcs.append(Arc(above, dependent, relation.label))

    def expression_near(self, position: int) -> int:
        """The head of the nearest expression, or the position itself if none is near."""
        for offset in _NEAR:
            if position + offset in self.in_expressions:
                return self._top("expression", position + offset)
        return position

    def _top(self, role: Role, position: int) -> int:
        """Follow inside arcs up to a phrase's head. A cycle's first token stands for its head."""
        path: list[int] = []
        while (role, position) in self.parents and (role, position) not in self.phrase_heads:
            if position in path:
                return min(path[path.index(position) :])
            path.append(position)
            position = self.parents[role, position]
        return position
