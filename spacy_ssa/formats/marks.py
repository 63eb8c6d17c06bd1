"""The spans and links that annotation tools export, and what their offsets count."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from spacy_ssa.core.offsets import Offsets, from_utf16, quote
from spacy_ssa.formats.options import OffsetUnit
from spacy_ssa.formats.records import BadRecord, Log

_UNIT_NAMES = {"characters": "characters", "utf16": "UTF-16 units"}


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
class Counting:
    """One way in which a tool may have counted.

    joins_crlf: A Windows line break counts as one, as it does in a browser.
    origin: The offset of the first character, which is 1 if a byte order mark was counted.
    """

    unit: OffsetUnit
    joins_crlf: bool = False
    origin: int = 0

    def to_characters(self, text: str, marks: Sequence[Mark]) -> list[Mark]:
        seen = text.replace("\r\n", "\n") if self.joins_crlf else text
        found = re.finditer("\r\n", text) if self.joins_crlf else ()
        joined = [match.start() - n_before for n_before, match in enumerate(found)]

        def convert(offset: int) -> int:
            offset -= self.origin
            offset = from_utf16(seen, offset) if self.unit == "utf16" else offset
            return offset + bisect_left(joined, offset)

        return [
            replace(mark, offsets=tuple((convert(a), convert(b)) for a, b in mark.offsets))
            for mark in marks
        ]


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
    astral = re.search("[\U00010000-\U0010ffff]", text)
    units = dict.fromkeys((chosen,) if chosen else (usual, "characters", "utf16"))
    ways = [
        Counting(unit, joins_crlf, origin)
        for origin, joins_crlf, unit in product(
            (0, 1) if has_bom else (0,),
            (False, True) if "\r\n" in text else (False,),
            units if astral else ("characters",),
        )
    ]
    for way in ways:
        converted = way.to_characters(text, marks)
        if any(_misquoted(text, converted)):
            continue
        if way != ways[0]:
            log.note("recounted offsets to fit their quotes", _describe(way))
        if astral and not chosen:
            after = [m for m in marks if any(end > astral.start() for _, end in m.offsets)]
            if after and not any(mark.quote for mark in after):
                log.note(
                    f"took offsets after an emoji as {_UNIT_NAMES[way.unit]}",
                    f'one selects "{quote(text, converted[marks.index(after[0])].offsets)}"; '
                    "if that is wrong, give --offsets",
                )
        return converted
    mark = next(_misquoted(text, ways[0].to_characters(text, marks)))
    raise BadRecord(
        f'a span says "{mark.quote:.60}", but its offsets select "{quote(text, mark.offsets):.60}"'
    )


def _misquoted(text: str, marks: Sequence[Mark]) -> Iterator[Mark]:
    def words(phrase: str) -> list[str]:
        # Label Studio quotes a line break as a backslash and an n.
        return phrase.replace("\\n", " ").split()

    return (m for m in marks if m.quote and words(m.quote) != words(quote(text, m.offsets)))


def _describe(way: Counting) -> str:
    return (
        _UNIT_NAMES[way.unit]
        + (", with CRLF as one" if way.joins_crlf else "")
        + (", from the byte order mark" if way.origin else "")
    )
