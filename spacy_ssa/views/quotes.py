"""Filling a report's topics with wording and quotes, the leading ones first, until it is full."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from markupsafe import Markup, escape

from spacy_ssa.analysis.findings import Column, Quote, Section
from spacy_ssa.analysis.tally import Review, Tally
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.views.graph import draw
from spacy_ssa.views.passages import Passage, excerpt, extent, window_on

_ROOM = 3_000_000  # bytes
_MARKUP = 160  # bytes around each quote, and fewer around each piece of wording
_N_QUOTES = 5
_N_WORDINGS = 5
_N_CANDIDATES = 40
_QUOTE_LENGTH = 240
_N_DRAWN = 5


def add_quotes(tally: Tally, sections: Sequence[Section]) -> list[Markup]:
    """Fill the sections' columns. Returns the graphs that the quotes refer to."""
    graphs: dict[Passage, tuple[int, Markup]] = {}
    turns = []
    for section in sections:
        charted = {place for chart in section.charts for place, _ in chart.bars}
        for topics in (section.things, section.categories, section.unnamed):
            for place, topic in enumerate(topics):
                rank = min(place, 9) if topics is section.things and place in charted else place
                # The parts together weigh as much as the whole.
                weight = (rank + 5) * (1 if section.part is None else min(len(sections), 10))
                for column in topic.columns.values():
                    steps = _fill(tally, column, graphs)
                    turns += [(weight * (turn + 1), steps) for turn in range(_N_QUOTES)]
    used = 0
    for _, steps in sorted(turns, key=lambda turn: turn[0]):
        used += next(steps, 0)
        if used > _ROOM:
            break
    return [svg for _, svg in graphs.values()]


def _fill(tally: Tally, column: Column, graphs: dict[Passage, tuple[int, Markup]]) -> Iterator[int]:
    """Add one quote at each step, and yield the bytes that it takes."""
    column.wording = tally.commonest("wording", column.scope, _N_WORDINGS)
    if column.scope.kind == "category":
        column.names = tally.commonest("name", column.scope, _N_WORDINGS)
    size = sum(_size(words) + _MARKUP // 4 for words, _ in column.wording + column.names)
    seen: set[int | str] = set()
    for number, position in tally.examples(column.scope, _N_CANDIDATES):
        if number in seen:
            continue
        review = tally.review(number)
        own, passage = _cut(review, review.opinions[position])
        if passage.text.lower() in seen:
            continue
        seen |= {number, passage.text.lower()}
        if passage not in graphs:
            graphs[passage] = len(graphs), draw([passage]).svg
            size += _size(graphs[passage][1])
        quote = Quote(own.text, own.opinions[0], review.id, review.part, graphs[passage][0])
        column.quotes.append(quote)
        yield size + _size(marked(quote)) + _size(review.id + review.part) + _MARKUP
        size = 0


def _size(text: str) -> int:
    return len(escape(text).encode(errors="replace"))


def _cut(review: Review, opinion: Opinion) -> tuple[Passage, Passage]:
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
