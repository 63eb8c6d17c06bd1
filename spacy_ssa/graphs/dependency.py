"""Opinions as a dependency graph (Barnes et al., 2021), and their recovery from one.

Each phrase has a head token, to which its other tokens attach. The heads of the holder and the
target attach to the head of the expression, and that attaches to the root.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.indexed import Indices, TokenOpinion, TokenSentence
from spacy_ssa.core.opinion import Role

ROOT = 0
ARGUMENTS: tuple[Role, ...] = ("holder", "target")

_INSIDE = "IN:"
_NAMES: dict[Role, str] = {"holder": "holder", "target": "targ", "expression": "exp-"}
_LABEL = re.compile("(IN:)?(?:(holder|targ)|exp-(.+))", re.DOTALL)
# A "#" that no label follows belongs to a polarity's name.
_JOINT = re.compile("#(?=(?:IN:)?(?:(?:holder|targ)(?:#|$)|exp-))")


@dataclass(frozen=True, slots=True, order=True)
class Arc:
    """`head` is 0 for the root; tokens count from 1."""

    head: int
    dependent: int
    label: str


class Relation(NamedTuple):
    """What one label means. `inside` marks an arc within a phrase. Expressions have a polarity."""

    role: Role
    polarity: str = ""
    inside: bool = False

    @property
    def label(self) -> str:
        return _INSIDE * self.inside + _NAMES[self.role] + self.polarity


@lru_cache(maxsize=1024)
def relations(label: str) -> tuple[Relation, ...]:
    """The meaning of each part of a label that may be joined."""
    found = []
    for part in _JOINT.split(label):
        if not (match := _LABEL.fullmatch(part)):
            raise SsaError(
                f'"{part:.40}" is not an arc label. Use "holder", "targ" or "exp-" and a polarity, '
                'with or without "IN:" before it.'
            )
        inside, name, polarity = match.groups()
        role: Role = "expression" if polarity else "holder" if name == "holder" else "target"
        found.append(Relation(role, polarity or "", bool(inside)))
    return tuple(found)


def _syntactic_head(phrase: Indices, sentence: TokenSentence) -> int:
    """The phrase's highest token in the tree that is not punctuation; of several, the first."""
    heads, names = sentence.heads or (), sentence.relations

    def rank(token: int) -> tuple[bool, int]:
        depth, above = 0, heads[token]
        while above is not None and depth < len(heads):  # The bound ends a cycle.
            depth, above = depth + 1, heads[above]
        return names is not None and names[token] == "punct", depth

    return min(phrase, key=rank)


_HEADS: dict[str, Callable[[Indices, TokenSentence], int]] = {
    "head_first": lambda phrase, _: phrase[0],
    "head_final": lambda phrase, _: phrase[-1],
    "syntax": _syntactic_head,
}
ENCODINGS = tuple(_HEADS)


def check_encoding(encoding: str) -> None:
    if encoding not in ENCODINGS:
        raise SsaError(f'There is no encoding "{encoding}". Choose one of {", ".join(ENCODINGS)}.')


def encode(sentence: TokenSentence, encoding: str, *, inside_labels: bool = False) -> list[Arc]:
    """Every opinion's arcs, sorted, with one label each. An arc that opinions share is repeated.

    inside_labels: Put "IN:" before the labels of arcs within a phrase.
    """
    check_encoding(encoding)
    if encoding == "syntax" and sentence.heads is None:
        raise SsaError(
            'The "syntax" encoding needs a syntactic parse, and this text has none. Read it '
            'from CoNLL-U, run a dependency parser first, or choose "head_first" or "head_final".'
        )
    arcs: list[Arc] = []

    def attach(phrase: Indices, parent: int, role: Role, polarity: str = "") -> int:
        head = _HEADS[encoding](phrase, sentence) + 1
        arcs.append(Arc(parent, head, Relation(role, polarity).label))
        inner = Relation(role, polarity, inside_labels).label
        arcs.extend(Arc(head, index + 1, inner) for index in phrase if index + 1 != head)
        return head

    for opinion in sentence.opinions:
        if opinion.expression:
            head = attach(opinion.expression, ROOT, "expression", opinion.polarity)
            for role in ARGUMENTS:
                if opinion.phrase(role):
                    attach(opinion.phrase(role), head, role)
    return sorted(arcs)


def join_arcs(arcs: Iterable[Arc]) -> list[Arc]:
    """One arc for each head and dependent, with their labels sorted and joined by "#"."""
    labels: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    for arc in arcs:
        labels[arc.head, arc.dependent].append(arc.label)
    return [Arc(*pair, "#".join(sorted(parts))) for pair, parts in sorted(labels.items())]


def decode(arcs: Iterable[Arc]) -> list[TokenOpinion]:
    """The unrepeated opinions of a graph, joined or not. Arcs that lead to no root are ignored."""
    graph = _Graph(arcs)
    return list(dict.fromkeys(o for head in sorted(graph.roots) for o in graph.opinions(head)))


class _Graph:
    """Arcs by head, with their repeats."""

    def __init__(self, arcs: Iterable[Arc]) -> None:
        self.roots: defaultdict[int, list[str]] = defaultdict(list)
        self.below: defaultdict[tuple[int, Relation], list[int]] = defaultdict(list)
        self.marks_inside = False
        for arc in arcs:
            for relation in relations(arc.label):
                self.marks_inside |= relation.inside
                if arc.head != ROOT:
                    self.below[arc.head, relation].append(arc.dependent)
                elif relation.role == "expression":
                    self.roots[arc.dependent].append(relation.polarity)

    def opinions(self, head: int) -> Iterator[TokenOpinion]:
        polarities = self.roots[head]
        holders, targets = (self._arguments(head, role) for role in ARGUMENTS)
        for polarity, holder, target in product(sorted(set(polarities)), holders, targets):
            expression = self._phrase(head, "expression", polarity)
            yield TokenOpinion(
                holder=holder, target=target, expression=expression, polarity=polarity
            )

    def _arguments(self, head: int, role: Role) -> list[Indices]:
        """An expression's holders or targets. Fewer arcs than opinions means that one has none."""
        links = self.below[head, Relation(role)]
        if head in links and not self.marks_inside:
            # The phrase shares its head with the expression, so the other arcs lie within it.
            return [self._phrase(head, role)]
        phrases = [self._phrase(dependent, role) for dependent in sorted(set(links))]
        return phrases if len(links) >= len(self.roots[head]) else [*phrases, ()]

    def _phrase(self, head: int, role: Role, polarity: str = "") -> Indices:
        inner = self.below[head, Relation(role, polarity, self.marks_inside)]
        return tuple(sorted(token - 1 for token in {head, *inner}))
