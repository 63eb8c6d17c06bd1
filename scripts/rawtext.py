"""Making tokenized English corpora look like the text that people type."""

import re
from dataclasses import replace

from spacy_ssa.core.offsets import Offsets, normalize
from spacy_ssa.core.record import Record

# Each match is deleted.
_ADDED = re.compile(
    r"""
      (?<=&)\ amp\ ;
    | \ (?=[,.!?;:)%](?:\s|$)|\.\.|n't\b|'(?:s|t|m|d|re|ve|ll)\b|[-/]\w|·)
    | (?<=[($·])[ ]
    | (?<=\w)\ (?=['’]\ (?:s|t|m|d|re|ve|ll)\b) | (?<=\w\ ['’])\ (?=(?:s|t|m|d|re|ve|ll)\b)
    | (?<=\d\ \.)\ (?=\d)
    """,
    re.VERBOSE | re.IGNORECASE,
)
_QUOTATION = re.compile(r'"( ?)[^"]*?( ?)"')
_DETERMINER = re.compile(
    r"(?:the|an?|this|that|these|those|my|our|your|his|her|its|their)\s+(?=\S)", re.IGNORECASE
)


def as_typed(record: Record) -> Record:
    """Undo tokenization, and OpeNER's " · " for a hyphen. The opinions keep their words."""
    cuts = [match.span() for match in _ADDED.finditer(record.text)]
    cuts += [match.span(side) for match in _QUOTATION.finditer(record.text) for side in (1, 2)]
    deleted = {index for start, end in cuts for index in range(start, end)}
    kept, places = [], [0]
    for index, character in enumerate(record.text):
        if index not in deleted:
            kept.append("-" if character == "·" else character)
        places.append(len(kept))
    text = "".join(kept)

    def move(offsets: Offsets) -> Offsets:
        return normalize(text, ((places[start], places[end]) for start, end in offsets))

    opinions = (opinion.map_phrases(move) for opinion in record.opinions)
    return replace(
        record, text=text, tokens=None, opinions=tuple(o for o in opinions if o.expression)
    )


def without_determiners(record: Record) -> Record:
    """Make each target "room" rather than "the room". A target that is only "this" stays."""

    def strip(target: Offsets) -> Offsets:
        match = _DETERMINER.match(record.text, *target[0]) if target else None
        return ((match.end(), target[0][1]), *target[1:]) if match else target

    return replace(
        record, opinions=tuple(replace(o, target=strip(o.target)) for o in record.opinions)
    )
