"""Quads of target, category, polarity and expression: ACOS in token ranges, and ASQP in words.

Categories are not read. A text with an implied expression keeps only its targets' polarities.
"""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from spacy_ssa.core.offsets import Offsets, space_tokens, token_offsets
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Reading, Record
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions
from spacy_ssa.formats.record_loop import BadRecord, Log, read_records
from spacy_ssa.formats.results.phrases import places_of
from spacy_ssa.formats.text import numbered_lines

ACOS_QUAD = re.compile(r"(-?\d{1,9}),(-?\d{1,9}) \S+ ([012]) (-?\d{1,9}),(-?\d{1,9})")
_POLARITIES = ("Negative", "Neutral", "Positive")
_MOST_PLACES = 50


def read_acos(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
    return read_records(path, numbered_lines(path, options.encoding), _read_acos, options)


def read_asqp(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
    return read_records(path, numbered_lines(path, options.encoding), _read_asqp, options)


def _read_acos(line: str, position: str, log: Log) -> Record:
    text, *fields = line.rstrip().split("\t")
    tokens = space_tokens(text)

    def phrase(first: int, stop: int) -> Offsets:
        if first != -1 and not 0 <= first < stop <= len(tokens):
            raise BadRecord(f"{first},{stop} is not a range of its {len(tokens)} tokens")
        return () if first == -1 else token_offsets(tokens, range(first, stop))

    opinions = []
    for field in fields or [""]:
        if not (match := ACOS_QUAD.fullmatch(field.strip())):
            raise BadRecord(f'"{field:.60}" is not a quad, such as "1,2 FOOD#QUALITY 2 0,1"')
        a, b, polarity, c, d = map(int, match.groups())
        target, expression = phrase(a, b), phrase(c, d)
        opinions.append(
            Opinion(target=target, expression=expression, polarity=_POLARITIES[polarity])
        )
    return replace(_record(position, text, opinions, log), tokens=tokens, whole=True)


def _read_asqp(line: str, position: str, log: Log) -> Record:
    text, _, literal = line.rpartition("####")
    try:
        quads = [
            (target.strip(), polarity.strip(), expression.strip())
            for target, _, polarity, expression in ast.literal_eval(literal.strip())
        ]
    except (AttributeError, MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
        raise BadRecord(
            f"{literal:.60} is not a list of [target, category, polarity, expression]"
        ) from None
    opinions = []
    for target, polarity, expression in quads:
        pairs = list(product(_places(text, target), _places(text, expression)))
        if len(pairs) > 1:
            log.note("took the nearest pair of a quad's repeated words", f"{target}, {expression}")
        nearest = min(
            pairs, key=lambda pair: abs(pair[0][0][0] - pair[1][0][0]) if all(pair) else 0
        )
        opinions.append(Opinion(target=nearest[0], expression=nearest[1], polarity=polarity))
    return _record(position, text, opinions, log)


def _places(text: str, words: str) -> Sequence[Offsets]:
    if words.upper() in ("NULL", ""):
        return [()]
    if not (places := places_of(text, words) or places_of(text, words, whole_words=False)):
        raise BadRecord(f'"{words:.60}" is not in the text; copy it as the text has it')
    return places[:_MOST_PLACES]


def _record(id: str, text: str, opinions: Sequence[Opinion], log: Log) -> Record:
    record = Record(id=id, text=text, roles=frozenset({"target", "expression"}))
    if not all(opinion.expression for opinion in opinions):
        log.note("kept only the targets' polarities of a text with an implied expression")
        opinions = [replace(opinion, expression=()) for opinion in opinions]
        record = replace(record, roles=frozenset({"target"}))
    return replace(record, opinions=tuple(dict.fromkeys(opinions)))
