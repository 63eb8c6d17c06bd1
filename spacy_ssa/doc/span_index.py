"""Finding a span's opinions among the many of a long doc."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

from spacy.tokens import Span

from spacy_ssa.core.offsets import Fragment
from spacy_ssa.core.opinion import Opinion


class SpanIndex:
    def __init__(self, opinions: Sequence[Opinion]) -> None:
        self._opinions = sorted(opinions, key=lambda opinion: _extent(opinion)[0])
        self._targets = sorted(
            (fragment, number) for number, o in enumerate(self._opinions) for fragment in o.target
        )
        self._reach = list(accumulate((end for (_, end), _ in self._targets), max))

    def inside(self, span: Span) -> list[Opinion]:
        """Those whose expression lies in the span."""
        first, stop = (
            bisect_left(self._opinions, edge, key=lambda opinion: _extent(opinion)[0])
            for edge in (span.start_char, span.end_char)
        )
        return [o for o in self._opinions[first:stop] if _extent(o)[1] <= span.end_char]

    def about(self, span: Span) -> list[Opinion]:
        """Those whose target shares a word with the span, as two models seldom cut alike."""
        first = bisect_right(self._reach, span.start_char)
        stop = bisect_left(self._targets, span.end_char, key=lambda target: target[0][0])
        numbers = {n for (_, end), n in self._targets[first:stop] if end > span.start_char}
        return [self._opinions[number] for number in sorted(numbers)] if len(span) else []


def _extent(opinion: Opinion) -> Fragment:
    phrase = opinion.expression or opinion.target or ((0, 0),)
    return phrase[0][0], phrase[-1][1]
