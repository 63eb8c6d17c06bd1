"""Making a predicted graph consistent, so that recovery keeps what it nearly got right.

Each word picks its heads alone. Where a phrase's boundary is in doubt, they disagree on which word
heads it, and plain recovery drops every arc that misses.
"""

from collections.abc import Callable, Iterable

from spacy_ssa.core.opinion import Role
from spacy_ssa.graphs.dependency import ROOT, Arc, Relation, relations

# A holder or target that points this near to an expression is taken to mean it.
_NEAR = 2


def mend(arcs: Iterable[Arc], guess_polarity: Callable[[int], str]) -> list[Arc]:
    """Move each arc to its phrase's head, and give a root to the expressions that lack one.

    arcs: With inside labels.
    guess_polarity: Gives the polarity of a position that has only holders or targets below it.
    """
    parts = [(arc.head, arc.dependent, part) for arc in arcs for part in relations(arc.label)]
    parts = [part for part in parts if (part[0] == ROOT) == _belongs_at_root(part[2])]
    phrase_heads = {(part.role, dependent) for _, dependent, part in parts if not part.inside}
    parents = {(part.role, dependent): head for head, dependent, part in parts if part.inside}

    def top(role: Role, position: int) -> int:
        seen = set()
        while (role, position) in parents and (role, position) not in phrase_heads:
            if position in seen:
                return min(seen)
            seen.add(position)
            position = parents[role, position]
        return position

    mended = [Arc(ROOT, dependent, part.label) for head, dependent, part in parts if head == ROOT]
    polarities: dict[int, list[str]] = {}
    for head, dependent, part in parts:
        if head == ROOT:
            polarities.setdefault(dependent, []).append(part.polarity)

    def root(position: int, polarity: str) -> None:
        polarities[position] = [polarity]
        mended.append(Arc(ROOT, position, Relation("expression", polarity).label))

    members = set(polarities)
    for head, dependent, part in parts:
        if part.inside:
            above = top(part.role, head)
            if part.role == "expression":
                members |= {head, dependent}
                if above not in polarities:
                    root(above, part.polarity)
                if part.polarity not in polarities[above]:
                    part = Relation("expression", polarities[above][0], inside=True)
            mended.append(Arc(above, dependent, part.label))

    for head, dependent, part in parts:
        if head != ROOT and not part.inside:
            distance, nearest = min(((abs(m - head), m) for m in members), default=(_NEAR + 1, 0))
            above = top("expression", nearest) if distance <= _NEAR else head
            if above not in polarities:
                root(above, guess_polarity(above))
            mended.append(Arc(above, dependent, part.label))
    return mended


def _belongs_at_root(relation: Relation) -> bool:
    return relation.role == "expression" and not relation.inside
