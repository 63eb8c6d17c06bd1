"""What a graph shows of opinions: a node for each phrase, and an edge for each role."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from spacy_ssa.core.offsets import Offsets
from spacy_ssa.core.opinion import Opinion, Role


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """A phrase in one role. Only an expression has a `polarity` and a `note`."""

    role: Role
    offsets: Offsets
    polarity: str = ""
    note: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class Edge:
    expression: Node
    phrase: Node


def diagram(opinions: Iterable[Opinion]) -> tuple[list[Node], list[Edge]]:
    """Opinions share an expression's node only if each of its holders has each of its targets."""
    by_holder: defaultdict[tuple[Offsets, str, Offsets], list[Opinion]] = defaultdict(list)
    for opinion in opinions:
        by_holder[opinion.expression, opinion.polarity, opinion.holder].append(opinion)
    sharing: defaultdict[tuple[Offsets, str, frozenset[Offsets]], list[Opinion]] = defaultdict(list)
    for (offsets, polarity, _), group in by_holder.items():
        sharing[offsets, polarity, frozenset(opinion.target for opinion in group)] += group

    expressions: list[Node] = []
    phrases: dict[tuple[Role, Offsets], Node] = {}
    edges: list[Edge] = []
    for (offsets, polarity, _), group in sharing.items():
        notes = dict.fromkeys(filter(None, map(_note, group)))
        expressions.append(Node("expression", offsets, polarity, "; ".join(notes)))
        role: Role
        for role in ("holder", "target"):
            for phrase in sorted({opinion.phrase(role) for opinion in group} - {()}):
                node = phrases.setdefault((role, phrase), Node(role, phrase))
                edges.append(Edge(expressions[-1], node))
    return [*expressions, *phrases.values()], edges


def _note(opinion: Opinion) -> str:
    intensity = opinion.intensity and f"intensity {opinion.intensity}"
    score = "" if opinion.score is None else f"score {opinion.score:.2f}"
    return ", ".join(filter(None, (intensity, score)))
