"""What a graph shows of opinions: a node for each phrase, and an edge for each role."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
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
    # An absent phrase has no edge, so it would be hidden by sharing a node with a present one.
    by_holder = _group(opinions, lambda o: (o.expression, o.polarity, o.holder, bool(o.target)))
    targets = {o: frozenset(each.target for each in group) for group in by_holder for o in group}
    sharing = _group(targets, lambda o: (o.expression, o.polarity, bool(o.holder), targets[o]))

    expressions: list[Node] = []
    phrases: dict[tuple[Role, Offsets], Node] = {}
    edges: list[Edge] = []
    for group in sharing:
        offsets, polarity = group[0].expression, group[0].polarity
        notes = dict.fromkeys(filter(None, map(_note, group)))
        expressions.append(Node("expression", offsets, polarity, "; ".join(notes)))
        role: Role
        for role in ("holder", "target"):
            for phrase in sorted({opinion.phrase(role) for opinion in group} - {()}):
                node = phrases.setdefault((role, phrase), Node(role, phrase))
                edges.append(Edge(expressions[-1], node))
    return [*expressions, *phrases.values()], edges


def _group(opinions: Iterable[Opinion], key: Callable[[Opinion], Hashable]) -> list[list[Opinion]]:
    groups = defaultdict(list)
    for opinion in opinions:
        groups[key(opinion)].append(opinion)
    return list(groups.values())


def _note(opinion: Opinion) -> str:
    intensity = opinion.intensity and f"intensity {opinion.intensity}"
    score = "" if opinion.score is None else f"score {opinion.score:.2f}"
    return ", ".join(filter(None, (intensity, score)))
