"""The spans and links that annotation tools export, and what their offsets count."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from spacy_ssa.core.offsets import Offsets, from_utf16, quote
from spacy_ssa.core.tokens import words_and_marks
from spacy_ssa.formats.options import OffsetUnit
from spacy_ssa.formats.record_loop import BadRecord, Log

_UNIT_NAMES = {"characters": "characters", "utf16": "UTF-16 units"}
# Characters that a tool may not have seen: browsers drop the first, and editors compose the second.
_SKIPS = {"with CRLF as one": "(?<=\r)\n", "with accents composed": "[\u0300-\u036f]"}


@dataclass(frozen=True, slots=True)
class Mark:
    """A highlighted span. `quote` is its words as the tool gives them, if it does."""

    id: str
    offsets: Offsets
    labels: tuple[str, ...] = ()
    attributes: tuple[tuple[str, str], ...] = ()
    quote: str | None = None


@dataclass(frozen=True, slots=True)
class Link:
    """An arrow between the marks with these ids."""

    tail: str
    head: str
    label: str = ""


@dataclass(frozen=True, slots=True)
class _Counting:
    """One way in which a tool may have counted. `skips` are keys of `_SKIPS`."""

    unit: OffsetUnit
    skips: tuple[str, ...]
    counts_bom: bool

    def to_characters(self, text: str, marks: Sequence[Mark]) -> list[Mark]:
        pattern = re.compile("|".join(_SKIPS[name] for name in self.skips) or "(?!)")
        seen = pattern.sub("", text)
        # Where each skipped character would stand in `seen`.
        gaps = [match.start() - n_before for n_before, match in enumerate(pattern.finditer(text))]

        def convert(offset: int) -> int:
            offset -= self.counts_bom
            offset = from_utf16(seen, offset) if self.unit == "utf16" else offset
            return offset + bisect_right(gaps, offset)

        return [
            replace(mark, offsets=tuple((convert(a), convert(b)) for a, b in mark.offsets))
            for mark in marks
        ]

    def __str__(self) -> str:
        bom = ("from the byte order mark",) if self.counts_bom else ()
        return ", ".join((_UNIT_NAMES[self.unit], *self.skips, *bom))


def in_characters(
    text: str,
    marks: Sequence[Mark],
    log: Log,
    *,
    chosen: OffsetUnit | None,
    usual: OffsetUnit = "characters",
    has_bom: bool = False,
) -> list[Mark]:
    """The marks in code points, counted in the first way that fits all their quotes.

    Searching for a quote could find the wrong one of two equal words, so none is searched for.
    chosen: The unit that the user gave, if any.
    usual: The tool's own unit.
    """
    if marks and not text.strip():
        raise BadRecord("it has spans, but its text is empty")
    astral = re.search("[\U00010000-\U0010ffff]", text)
    units: tuple[OffsetUnit, ...] = ("characters",)
    if astral:
        units = (chosen,) if chosen else (usual, "utf16" if usual == "characters" else "characters")
    skips = [name for name, pattern in _SKIPS.items() if re.search(pattern, text)]
    ways = [
        _Counting(unit, some, counts_bom)
        for counts_bom in ((False, True) if has_bom else (False,))
        for n_skips in range(len(skips) + 1)
        for some in combinations(skips, n_skips)
        for unit in units
    ]
    for way in ways:
        converted = way.to_characters(text, marks)
        if any(_misquoted(text, converted)):
            continue
        if way != ways[0]:
            log.note("recounted offsets to fit their quotes", str(way))
        unquoted = [mark for mark in converted if not mark.quote]
        if astral and not chosen:
            _note_guess(text, unquoted, astral.start(), way, log)
        _note_cut_words(text, unquoted, log)
        return converted
    mark = next(_misquoted(text, ways[0].to_characters(text, marks)))
    raise BadRecord(
        f'a span says "{mark.quote:.60}", but its offsets select "{quote(text, mark.offsets):.60}"'
    )


def _misquoted(text: str, marks: Sequence[Mark]) -> Iterator[Mark]:
    def words(phrase: str) -> list[str]:
        # Label Studio quotes a line break as a backslash and an n.
        return unicodedata.normalize("NFC", phrase).replace("\\n", " ").split()

    return (m for m in marks if m.quote and words(m.quote) != words(quote(text, m.offsets)))


def _note_guess(text: str, marks: Sequence[Mark], emoji: int, way: _Counting, log: Log) -> None:
    if mark := next((m for m in marks if any(end > emoji for _, end in m.offsets)), None):
        log.note(
            f"took offsets after an emoji as {way}",
            f'one selects "{quote(text, mark.offsets):.60}"; if that is wrong, give --offsets',
        )


def _note_cut_words(text: str, marks: Sequence[Mark], log: Log) -> None:
    """Without a quote, this is the only sign that a text was changed after it was labelled."""
    inside = (
        {i for start, end in words_and_marks(text) for i in range(start + 1, end)}
        if marks
        else set()
    )
    for mark in marks:
        if any(inside.intersection(fragment) for fragment in mark.offsets):
            log.note("kept a span that cuts a word", f'"{quote(text, mark.offsets):.60}"')
