"""A phrase as two cells, its words and its offsets, of which a person may edit the words."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import islice

from spacy_ssa.core.offsets import Offsets, normalize
from spacy_ssa.formats.record_loop import BadRecord, Log

_GAP = re.compile(r"\s*(?:…|\.\.\.)\s*")
_PLACEHOLDERS = {"-", "null", "none", "n/a", "na"}
_LOOKALIKES = ("'’‘", '"“”', "-‑‐–")
_MAX_FRAGMENTS = 8


def words_cell(text: str, offsets: Offsets) -> str:
    return " … ".join(text[start:end] for start, end in offsets)


def offsets_cell(offsets: Offsets) -> str:
    # Excel would turn 4:8 into a time and 4-8 into a date.
    return " ".join(f"[{start}, {end}]" for start, end in offsets)


def read_phrase(text: str, words: str, offsets: str, role: str, log: Log) -> Offsets:
    """The offsets of `words`: those given if they fit, or else their one place in the text."""
    words = words.strip()
    numbers = [int(number) for number in re.findall("[0-9]{1,9}", offsets)]
    given = tuple(zip(numbers[::2], numbers[1::2], strict=False))
    if not words:
        return ()
    if all(start < end <= len(text) for start, end in given) and (
        _spelling(words_cell(text, given)) == _spelling(words)
    ):
        return given
    places = places_of(text, words) if words != "-" else []
    if not places and words.casefold() in _PLACEHOLDERS:
        return ()
    if not places and (plain := unicodedata.normalize("NFKC", words).strip('.,;"“”')):
        places = places_of(text, plain)
    if not places and (places := places_of(text, words, whole_words=False)):
        log.note("found a phrase only inside a longer word", f'{role} "{words}"')
    if not places:
        raise BadRecord(f'the {role} "{words}" is not in the text; copy it as the text has it')
    # A phrase that was lengthened or shortened still touches its old place.
    places = [place for place in places if _touch(place, given)] or places
    if len(places) > 1:
        raise BadRecord(
            f'the {role} "{words}" is in the text more than once; add the words around it and '
            f'bracket the phrase, as in "{_in_context(text, places[1])}"'
        )
    if given:
        log.note("found an edited phrase in its text", f'{role} "{words}"')
    return places[0]


def _spelling(words: str) -> list[str]:
    return _GAP.sub(" ", words).split() or words.split()


def places_of(text: str, words: str, *, whole_words: bool = True) -> list[Offsets]:
    """The places of the first reading that has any: as typed, as bracketed, or with gaps."""
    for flags in (re.NOFLAG, re.IGNORECASE):
        if places := _matches(text, ["", words, ""], flags, whole_words):
            return places
        bracketed = re.split(r"\[([^\[\]]+)\]", words)
        if len(bracketed) > 1 and (places := _matches(text, bracketed, flags, whole_words)):
            return places
        fragments = [fragment for fragment in _GAP.split(words) if fragment]
        if 1 < len(fragments) <= _MAX_FRAGMENTS:
            found = [_matches(text, ["", part, ""], flags, whole_words) for part in fragments]
            if places := _chains(text, found):
                return places
    return []


def _matches(text: str, pieces: Sequence[str], flags: int, whole_words: bool) -> list[Offsets]:
    """Where the pieces follow each other. Every second one is a fragment, the rest context."""
    pattern = "".join(
        f"({_pattern(piece)})" if index % 2 else _pattern(piece)
        for index, piece in enumerate(pieces)
    )
    if whole_words:
        inside_word = r"(?<=\w)(?=\w)"
        pattern = f"(?!{inside_word}){pattern}(?!{inside_word})"
    return [
        normalize(text, (match.span(group + 1) for group in range(len(pieces) // 2)))
        for match in re.finditer(f"(?={pattern})", text, flags)
    ]


def _pattern(words: str) -> str:
    """Match the words whatever a keyboard or autocorrection made of spaces, quotes and accents."""
    parts = []
    for character in re.sub(r"\s+", " ", unicodedata.normalize("NFC", words)):
        alike = next((group for group in _LOOKALIKES if character in group), character)
        forms = sorted({*alike, unicodedata.normalize("NFD", character)})
        parts.append(r"\s++" if character == " " else f"(?:{'|'.join(map(re.escape, forms))})")
    return "".join(parts)


def _chains(text: str, found: Sequence[Sequence[Offsets]], limit: int = 100) -> list[Offsets]:
    """The ways to take one place of each fragment, in order."""
    chains: list[Offsets] = [()]
    for places in found:
        longer = (
            chain + place
            for chain in chains
            for place in places
            if not chain or chain[-1][1] <= place[0][0]
        )
        chains = list(islice(longer, limit))
    return [normalize(text, chain) for chain in chains]


def _touch(one: Offsets, other: Offsets) -> bool:
    return any(start < stop and first < end for start, end in one for first, stop in other)


def _in_context(text: str, place: Offsets) -> str:
    start, end = place[0][0], place[-1][1]
    before = re.findall(r"\S*\s*", text[max(start - 40, 0) : start])[-3:]
    after = re.findall(r"\s*\S*", text[end : end + 40])[:2]
    inner = "".join(
        f"{text[previous:first]}[{text[first:stop]}]"
        for previous, (first, stop) in zip((start, *(e for _, e in place)), place, strict=False)
    )
    return " ".join("".join((*before, inner, *after)).split())
