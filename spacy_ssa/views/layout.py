"""Where the words, boxes and arcs of one line of a graph go, in pixels from its baseline."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from spacy_ssa.core.offsets import Fragment
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.printable import one_line, shorten
from spacy_ssa.core.tones import tone_of
from spacy_ssa.views.diagram import Edge, Node, diagram
from spacy_ssa.views.lettering import text_width

TEXT_SIZE = 16
LABEL_SIZE = 11
SPACE = text_width(" ", TEXT_SIZE)
_PADDING = 6
_PORT = 12  # between the ends of two arcs on one box
_LANE = 22  # between two arcs, with room for a label
_TIE_LANE = 8
_TIE_INSET = 5  # from a box's side, which keeps a tie clear of the captions that it passes


@dataclass(frozen=True, slots=True)
class Run:
    """Words with no box's edge between them."""

    text: str
    left: float
    width: float


@dataclass(slots=True, eq=False)
class Box:
    """One fragment of a phrase. It stands taller than the shorter fragments that it overlaps."""

    node: Node
    fragment: Fragment
    caption: str
    level: int
    left: float = 0
    right: float = 0
    leftward: list[Edge] = field(default_factory=list)
    rightward: list[Edge] = field(default_factory=list)

    @property
    def top(self) -> float:
        return -19 - 6 * self.level

    @property
    def bottom(self) -> float:
        return 24 + 17 * self.level


@dataclass(frozen=True, slots=True)
class Link:
    """A line from a point on one box, along the height `y`, to a point on another."""

    start: tuple[float, float]
    end: tuple[float, float]
    y: float
    node: Node
    label: str = ""


@dataclass(frozen=True, slots=True)
class Line:
    """`arcs` run above the words to holders and targets; `ties` join a phrase's parts below."""

    runs: list[Run]
    boxes: list[Box]
    arcs: list[Link]
    ties: list[Link]
    width: float
    is_repeat: bool = False

    @property
    def top(self) -> float:
        labels = [arc.y - LABEL_SIZE - 4 for arc in self.arcs]
        return min([-TEXT_SIZE, *labels, *(box.top for box in self.boxes)])

    @property
    def bottom(self) -> float:
        return max([4, *(tie.y for tie in self.ties), *(box.bottom for box in self.boxes)])


def lay_out(text: str, window: Fragment, opinions: Sequence[Opinion]) -> Line:
    """Lay out the window of the text, which holds all of the opinions."""
    nodes, edges = diagram(opinions)
    boxes = _boxes(nodes)
    parts: defaultdict[Node, list[Box]] = defaultdict(list)
    for box in sorted(boxes, key=lambda box: box.fragment):
        parts[box.node].append(box)
    ends = {edge: _nearest(parts[edge.expression], parts[edge.phrase]) for edge in edges}
    edges.sort(key=lambda edge: _distance(*ends[edge]))
    for edge in edges:
        left, right = sorted(ends[edge], key=lambda box: sum(box.fragment))
        left.rightward.append(edge)
        right.leftward.append(edge)
    runs, width = _place(text, window, boxes)
    return Line(runs, boxes, _arcs(edges, ends, boxes), _ties(list(parts.values()), boxes), width)


def _boxes(nodes: Sequence[Node]) -> list[Box]:
    """The boxes from the innermost outwards."""
    fragments = [(fragment, node) for node in nodes for fragment in node.offsets]
    boxes: list[Box] = []
    for (start, end), node in sorted(fragments, key=lambda pair: pair[0][1] - pair[0][0]):
        inner = [box.level for box in boxes if box.fragment[0] < end and start < box.fragment[1]]
        caption: str = node.role
        if node.role == "expression":
            caption = f"{tone_of(node.polarity).sign} {shorten(node.polarity, 40)}".strip()
        if len(node.offsets) > 1:
            caption += f" {node.offsets.index((start, end)) + 1}/{len(node.offsets)}"
        boxes.append(Box(node, (start, end), caption, max(inner, default=-1) + 1))
    return boxes


def _distance(one: Box, other: Box) -> int:
    return abs(sum(one.fragment) - sum(other.fragment))


def _nearest(some: Sequence[Box], others: Sequence[Box]) -> tuple[Box, Box]:
    return min(((one, other) for one in some for other in others), key=lambda p: _distance(*p))


def _padding(text: str, box: Box) -> tuple[float, float]:
    """Room on either side of a box's words, for its caption and the ends of its arcs."""
    words = text_width(one_line(text[slice(*box.fragment)]), TEXT_SIZE)
    ports = _PORT * (len(box.leftward) + len(box.rightward))
    padding = _PADDING + max(max(text_width(box.caption, LABEL_SIZE), ports) - words, 0) / 2
    if box.level == 0:
        return padding, padding
    return padding + _PORT * len(box.leftward), padding + _PORT * len(box.rightward)


def _place(text: str, window: Fragment, boxes: Sequence[Box]) -> tuple[list[Run], float]:
    """Walk along the line, setting each box's sides. Returns the words and the line's width."""
    opening: defaultdict[int, list[Box]] = defaultdict(list)
    closing: defaultdict[int, list[Box]] = defaultdict(list)
    for box in boxes:
        opening[box.fragment[0]].insert(0, box)
        closing[box.fragment[1]].append(box)
    runs = []
    x = 0.0
    for start, end in pairwise(sorted({*window, *opening, *closing})):
        for box in opening[start]:
            box.left = x + 2
            x = box.left + _padding(text, box)[0]
        piece = text[start:end]
        x += SPACE * piece[0].isspace()
        if words := one_line(piece):
            runs.append(Run(words, x, text_width(words, TEXT_SIZE)))
            x += runs[-1].width + SPACE * piece[-1].isspace()
        for box in closing[end]:
            box.right = x + _padding(text, box)[1]
            x = box.right + 2
    return runs, x


def _port(box: Box, edge: Edge) -> tuple[float, float]:
    """Where an arc meets a box. Short arcs take the outer places, so that none need cross."""
    ordered = [*box.leftward, *reversed(box.rightward)]
    index = ordered.index(edge)
    if box.level == 0:
        x = (box.left + box.right) / 2 + _PORT * (index - (len(ordered) - 1) / 2)
    elif edge in box.leftward:  # The middle of an outer box is for the arcs of those inside it.
        x = box.left + _PORT * (index + 1)
    else:
        x = box.right - _PORT * (len(ordered) - index)
    return x, box.top


def _lanes(stretches: Sequence[tuple[float, float]]) -> Iterator[int]:
    """For each stretch, the first lane beyond those of the earlier stretches that it meets."""
    taken: list[tuple[float, float, int]] = []
    for left, right in stretches:
        lane = 1 + max((n for a, b, n in taken if a < right + 4 and left < b + 4), default=0)
        taken.append((left, right, lane))
        yield lane


def _arcs(
    edges: Sequence[Edge], ends: dict[Edge, tuple[Box, Box]], boxes: Sequence[Box]
) -> list[Link]:
    ports = {edge: (_port(ends[edge][0], edge), _port(ends[edge][1], edge)) for edge in edges}
    ordered = sorted(edges, key=lambda edge: abs(ports[edge][0][0] - ports[edge][1][0]))
    stretches = []
    for edge in ordered:
        (start, _), (end, _) = ports[edge]
        reach = max(abs(end - start), text_width(edge.phrase.role, LABEL_SIZE)) / 2
        stretches.append(((start + end) / 2 - reach, (start + end) / 2 + reach))
    roof = min((box.top for box in boxes), default=0)
    return [
        Link(*ports[edge], roof - _LANE * lane, edge.expression, edge.phrase.role)
        for edge, lane in zip(ordered, _lanes(stretches), strict=True)
    ]


def _ties(phrases: Sequence[Sequence[Box]], boxes: Sequence[Box]) -> list[Link]:
    pairs = [pair for parts in phrases for pair in pairwise(parts)]
    pairs.sort(key=lambda pair: _distance(*pair))
    stretches = [(one.right - _TIE_INSET, other.left + _TIE_INSET) for one, other in pairs]
    floor = max((box.bottom for box in boxes), default=0) + 2
    return [
        Link((left, one.bottom), (right, other.bottom), floor + _TIE_LANE * lane, one.node)
        for (one, other), (left, right), lane in zip(
            pairs, stretches, _lanes(stretches), strict=True
        )
    ]
