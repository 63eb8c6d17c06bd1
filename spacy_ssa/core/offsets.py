"""All arithmetic on character offsets. Offsets count code points, and ends are exclusive."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter

Fragment = tuple[int, int]
Offsets = tuple[Fragment, ...]
"""The fragments of one phrase. `()` is an absent phrase."""


def trim(text: str, fragment: Fragment) -> Fragment:
    """Clip to the text and shed surrounding whitespace. The result may be empty."""
    start = min(max(fragment[0], 0), len(text))
    quote = text[start : max(fragment[1], start)]
    start += len(quote) - len(quote.lstrip())
    return start, start + len(quote.strip())


def normalize(text: str, fragments: Iterable[Fragment]) -> Offsets:
    """Trim and sort fragments, and join those that overlap or have only whitespace between."""
    joined: list[Fragment] = []
    for start, end in sorted(trim(text, fragment) for fragment in fragments):
        if start == end:
            continue
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = (joined[-1][0], max(joined[-1][1], end))
        else:
            joined.append((start, end))
    return tuple(joined)


def shift(offsets: Offsets, by: int) -> Offsets:
    return tuple((start + by, end + by) for start, end in offsets)


def quote(text: str, offsets: Offsets) -> str:
    """A phrase's words, with one space between its fragments."""
    return " ".join(text[start:end] for start, end in offsets)


def space_tokens(text: str) -> Offsets:
    """The tokens of text that was tokenized beforehand: the pieces between spaces."""
    return tuple(match.span() for match in re.finditer("[^ ]+", text))


def covered_tokens(tokens: Sequence[Fragment], offsets: Offsets) -> tuple[int, ...]:
    """Indices of the sorted `tokens` that share a character with the phrase."""
    indices: set[int] = set()
    for start, end in offsets:
        if start < end:
            first = bisect_right(tokens, start, key=itemgetter(1))
            indices.update(range(first, bisect_left(tokens, end, key=itemgetter(0))))
    return tuple(sorted(indices))


def runs(indices: Iterable[int]) -> list[tuple[int, int]]:
    """Maximal runs of consecutive indices, as (first, last + 1)."""
    found: list[tuple[int, int]] = []
    for index in sorted(set(indices)):
        if found and found[-1][1] == index:
            found[-1] = (found[-1][0], index + 1)
        else:
            found.append((index, index + 1))
    return found


def token_offsets(tokens: Sequence[Fragment], indices: Iterable[int]) -> Offsets:
    """The phrase made of these tokens: a fragment for each run of neighbours."""
    return tuple((tokens[first][0], tokens[stop - 1][1]) for first, stop in runs(indices))


def from_utf16(text: str, units: int) -> int:
    """The code point offset of a UTF-16 offset. One inside a surrogate pair rounds up."""
    seen = 0
    for index, character in enumerate(text):
        if seen >= units:
            return index
        seen += 2 if character > "\uffff" else 1
    return len(text) + max(units - seen, 0)
