"""ASTE and DMASTE triplets: `text####[([target], [expression], 'POS')]`, in token indices.

ASTE lists every index, and a line is a sentence. DMASTE gives inclusive ranges, a line is a whole
review, and a third field names its domain. Neither labels holders.
"""

import json
from functools import partial
from pathlib import Path
from typing import Any

from spacy_ssa.core.offsets import Offsets, space_tokens, token_offsets
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Reading, Record
from spacy_ssa.formats.labels import POLARITIES
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions
from spacy_ssa.formats.record_loop import BadRecord, Log, read_records
from spacy_ssa.formats.text import numbered_lines

_LITERAL_AS_JSON = str.maketrans("()'", '[]"')


def read(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
    return _read(path, options, ranges=False)


def read_dmaste(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
    return _read(path, options, ranges=True)


def _read(path: Path, options: ReadOptions, *, ranges: bool) -> Reading:
    lines = numbered_lines(path, options.encoding)
    return read_records(path, lines, partial(_read_line, ranges=ranges), options)


def _read_line(line: str, position: str, log: Log, *, ranges: bool) -> Record:
    text, separator, fields = line.rpartition("####[")
    if not separator:
        raise BadRecord('there is no "####[" between the text and its triplets')
    text = text.removesuffix(" #### #### ")  # As the Polish corpora have it.
    literal = "[" + fields.partition("####")[0]
    tokens = space_tokens(text)
    try:
        triplets = json.loads(literal.translate(_LITERAL_AS_JSON))
        triplets = [(list(t), list(e), polarity.strip()) for t, e, polarity in triplets]
    except (AttributeError, RecursionError, TypeError, ValueError):
        raise BadRecord(f"{literal:.60} is not a list of ([target], [expression], 'POS')") from None
    opinions = tuple(
        Opinion(
            target=_phrase(target, tokens, ranges),
            expression=_phrase(expression, tokens, ranges),
            polarity=POLARITIES.get(polarity.lower(), polarity),
        )
        for target, expression, polarity in triplets
    )
    return Record(
        id=position,
        text=text,
        opinions=opinions,
        tokens=tokens,
        whole=not ranges,
        roles=frozenset({"target", "expression"}),
    )


def _phrase(indices: list[Any], tokens: Offsets, ranges: bool) -> Offsets:
    if indices in ([], [-1]):
        return ()
    if not all(type(index) is int and 0 <= index < len(tokens) for index in indices):
        raise BadRecord(f"{indices!s:.60} are not indices of its {len(tokens)} tokens")
    if ranges and (len(indices) > 2 or indices[0] > indices[-1]):
        raise BadRecord(f"{indices!s:.60} is not a range [first, last]")
    return token_offsets(tokens, range(indices[0], indices[-1] + 1) if ranges else indices)
