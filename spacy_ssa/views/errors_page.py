"""The errors page: gold and predicted graphs side by side, grouped by kind of mistake."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from spacy_ssa.formats.text import write_text
from spacy_ssa.metrics.mistakes import KINDS, Mistake
from spacy_ssa.views.graph import Graph, draw
from spacy_ssa.views.pages import fill
from spacy_ssa.views.passages import drawable, excerpt, window_on

_MAX_SHOWN = 150
_EXCERPT_LENGTH = 400
_WIDTH = 580


@dataclass(frozen=True, slots=True)
class _Case:
    mistake: Mistake
    gold: Graph
    predicted: Graph


@dataclass(frozen=True, slots=True)
class _Group:
    kind: str
    explanation: str
    count: int
    cases: list[_Case]


def write_mistakes(mistakes: Iterable[Mistake], path: Path, *, title: str = "Mistakes") -> None:
    """Count every mistake, and draw a bounded number of each kind, spread over the records."""
    by_kind: defaultdict[str, list[Mistake]] = defaultdict(list)
    for mistake in mistakes:
        by_kind[mistake.kind].append(mistake)
    groups = []
    for kind, found in sorted(by_kind.items(), key=lambda item: -len(item[1])):
        n_shown = min(len(found), _MAX_SHOWN)
        cases = [_case(found[index * len(found) // n_shown]) for index in range(n_shown)]
        groups.append(_Group(kind, KINDS[kind], len(found), cases))
    write_text(path, fill("mistakes", title=title, groups=groups))


def _case(mistake: Mistake) -> _Case:
    wanted = [mistake.gold] if mistake.gold else mistake.nearby
    found = [mistake.predicted] if mistake.predicted else []
    sides = [[drawable(mistake.text, opinion) for opinion in side] for side in (wanted, found)]
    window = window_on(mistake.text, sides[0] + sides[1], _EXCERPT_LENGTH)
    gold, predicted = (draw([excerpt(mistake.text, window, side)], width=_WIDTH) for side in sides)
    return _Case(mistake, gold, predicted)
