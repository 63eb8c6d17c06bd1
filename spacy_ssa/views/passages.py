"""Stretches of text with their opinions, and how to cut a short one out of a long text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from spacy_ssa.core.offsets import Fragment, Offsets, normalize, shift, trim
from spacy_ssa.core.opinion import Opinion

SENTENCE_END = re.compile(r"""[.!?…؟।]["'”’)]?\s|[。！？\n\r]""")


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    opinions: tuple[Opinion, ...] = ()


def extent(*opinions: Opinion) -> Fragment:
    """From the first character of any of their phrases to the last."""
    parts = [part for o in opinions for part in o.holder + o.target + o.expression]
    return min(start for start, _ in parts), max(end for _, end in parts)


def drawable(text: str, opinion: Opinion) -> Opinion:
    """A partial label has no expression, so its polarity is drawn on what it labels."""
    if opinion.expression:
        return opinion
    return replace(opinion, expression=opinion.target or ((0, len(text)),), target=())


def _sentence_around(text: str, focus: Fragment, limit: int) -> Fragment:
    """The sentences that hold `focus`, cut at spaces to at most `limit` characters."""
    start, end = focus[0], min(focus[1], focus[0] + limit)
    margin = (limit - (end - start)) // 2
    first, last = max(start - margin, 0), min(end + margin, len(text))
    if ends := list(SENTENCE_END.finditer(text, first, start)):
        first = ends[-1].end()
    elif first > 0:
        first = max(first, text.find(" ", first, start))
    if found := SENTENCE_END.search(text, max(end - 1, start), last):
        last = found.end()
    elif last < len(text) and (space := text.rfind(" ", end, last)) >= 0:
        last = space
    return trim(text, (first, last))


def excerpt(text: str, window: Fragment, opinions: Iterable[Opinion]) -> Passage:
    """The window's text and opinions. An ellipsis marks an end that is not a sentence's."""
    start, end = window
    before = text[max(start - 4, 0) : start]
    is_opening = not before.strip() or SENTENCE_END.search(before)
    is_closing = not text[end : end + 4].strip() or SENTENCE_END.search(
        text, max(end - 2, start), end + 1
    )
    prefix, words = "" if is_opening else "… ", text[start:end]

    def clip(offsets: Offsets) -> Offsets:
        return shift(normalize(words, shift(offsets, -start)), len(prefix))

    clipped = (opinion.map_phrases(clip) for opinion in opinions)
    return Passage(
        prefix + words + ("" if is_closing else " …"),
        tuple(opinion for opinion in clipped if opinion.expression),
    )


def window_on(text: str, opinions: Sequence[Opinion], limit: int) -> Fragment:
    """The sentences around the opinions, or around the first expression if those are too long."""
    start, end = extent(*opinions)
    if end - start > limit:
        start, end = opinions[0].expression[0][0], opinions[0].expression[-1][1]
    return _sentence_around(text, (start, end), limit)
