"""Filling a report's topics with wording and quotes, the leading ones first, until it is full."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from markupsafe import Markup, escape

from spacy_ssa.analysis.study import Study
from spacy_ssa.analysis.tally import Tally
from spacy_ssa.analysis.topics import Column, Topic
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.printable import shorten
from spacy_ssa.core.record import Result
from spacy_ssa.views.graph import draw
from spacy_ssa.views.passages import Passage, excerpt, extent, window_on

_QUOTE_ROOM, _WORDING_ROOM = 2_000_000, 1_000_000  # In bytes.
_MARKUP = 160  # Around each quote, and less around each piece of wording.
_N_QUOTES = 5
N_WORDINGS = 6
_N_CANDIDATES = 40
_QUOTE_LENGTH = 240
_N_DRAWN = 5


@dataclass(frozen=True, slots=True)
class Quote:
    """An excerpt with its opinion. `graph` is the index of its picture."""

    text: str
    opinion: Opinion
    source: str
    graph: int


@dataclass(slots=True)
class Detail:
    """What the page has room to show of a column."""

    wording: list[tuple[str, int]] = field(default_factory=list)
    quotes: list[Quote] = field(default_factory=list)


class Details:
    """`n_wordings` are those of all the reviews' themes, of which the page holds `n_searchable`."""

    def __init__(self, study: Study) -> None:
        self.of: defaultdict[Column, Detail] = defaultdict(Detail)
        self._tally, self._split_by = study.tally, study.facets.split_by
        self._graphs: dict[Passage, tuple[int, Markup]] = {}
        # The other sections together weigh as much as the whole.
        ranked = sorted(
            (
                ((place + 5) * (min(len(study.sections), 10) if section.name else 1) * share, topic)
                for section in study.sections
                for share, topics in ((1, section.themes), (3, section.things))
                for place, topic in enumerate(topics)
            ),
            key=lambda pair: pair[0],
        )
        wordings = {c: _wording(study.tally, t, c) for _, t in ranked for c in t.columns.values()}
        self._add_wording(
            wordings, [c for t in study.sections[0].themes for c in t.columns.values()]
        )
        turns = []
        for weight, topic in ranked:
            for column in topic.columns.values():
                steps = self._add_quotes(column)
                turns += [(weight * (turn + 1), steps) for turn in range(_N_QUOTES)]
        used = 0
        for _, steps in sorted(turns, key=lambda turn: turn[0]):
            if (used := used + next(steps, 0)) > _QUOTE_ROOM:
                break

    @property
    def graphs(self) -> list[Markup]:
        return [svg for _, svg in self._graphs.values()]

    def _add_wording(
        self, wordings: dict[Column, list[tuple[str, int]]], whole: list[Column]
    ) -> None:
        """First a few for each column, and then the rest, so that search finds them."""
        first = ((column, pair) for column, own in wordings.items() for pair in own[:N_WORDINGS])
        rest = (
            (c, pair)
            for c in dict.fromkeys([*whole, *wordings])
            for pair in wordings[c][N_WORDINGS:]
        )
        in_whole = set(whole)
        later = sorted(rest, key=lambda item: (item[0] not in in_whole, -item[1][1]))
        used = 0
        for column, pair in (*first, *later):
            if (used := used + _size(pair[0]) + _MARKUP // 3) > _WORDING_ROOM:
                break
            self.of[column].wording.append(pair)
        self.n_wordings = sum(len(wordings[column]) for column in whole)
        self.n_searchable = sum(len(self.of[column].wording) for column in whole)
        self.is_complete = used <= _WORDING_ROOM

    def _add_quotes(self, column: Column) -> Iterator[int]:
        """Add one quote at each step, and yield the bytes that it takes."""
        tally, seen = self._tally, set[int | str]()
        for number in _examples(tally, column):
            result = tally.result(tally.text[number])
            own, passage = _cut(result, result.opinions[tally.position[number]])
            keys: set[int | str] = {int(tally.review[number]), passage.text.lower()}
            if seen & keys:
                continue
            seen |= keys
            size = _MARKUP
            if passage not in self._graphs:
                self._graphs[passage] = len(self._graphs), draw([passage]).svg
                size += _size(self._graphs[passage][1])
            facts = (
                f"#{result.id}",
                result.column,
                *(result.kept[name] for name in self._split_by),
            )
            source = " · ".join(shorten(fact, 40) for fact in facts if fact.strip())
            quote = Quote(own.text, own.opinions[0], source, self._graphs[passage][0])
            self.of[column].quotes.append(quote)
            yield size + _size(marked(quote)) + _size(source)


def _wording(tally: Tally, topic: Topic, column: Column) -> list[tuple[str, int]]:
    return tally.commonest(
        tally.wordings if topic.kind == "thing" else tally.phrases, column.opinions
    )


def _examples(tally: Tally, column: Column) -> list[int]:
    """The surest opinion of each phrase, the commonest phrases first, and then the next surest."""
    own = column.opinions[
        np.lexsort((-tally.score[column.opinions], tally.phrases.codes[column.opinions]))
    ]
    _, starts, places, counts = np.unique(tally.phrases.codes[own], True, True, True)
    turns = np.arange(len(own)) - starts[places]
    numbers: list[int] = own[np.lexsort((-tally.score[own], -counts[places], turns))][
        :_N_CANDIDATES
    ].tolist()
    return numbers


def _size(text: str) -> int:
    return len(escape(text).encode(errors="replace"))


def _cut(review: Result, opinion: Opinion) -> tuple[Passage, Passage]:
    """The opinion's sentence with that opinion alone, and with its other opinions to draw."""
    start, end = window = window_on(review.text, [opinion], _QUOTE_LENGTH)
    drawn = [o for o in review.opinions if start <= extent(o)[0] and extent(o)[1] <= end]
    if opinion not in drawn or len(drawn) > _N_DRAWN:
        drawn = [opinion]
    return excerpt(review.text, window, [opinion]), excerpt(review.text, window, drawn)


def marked(quote: Quote) -> Markup:
    tags = [
        (tag, start, end)
        for tag, offsets in (("b", quote.opinion.target), ("mark", quote.opinion.expression))
        for start, end in offsets
    ]
    edges = {0, len(quote.text), *(edge for _, *pair in tags for edge in pair)}
    pieces = []
    for left, right in pairwise(sorted(edges)):
        piece = escape(quote.text[left:right])
        for tag, start, end in tags:
            if start <= left < end:
                piece = Markup("<{0}>{1}</{0}>").format(tag, piece)
        pieces.append(piece)
    return Markup().join(pieces)
