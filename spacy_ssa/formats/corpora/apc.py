"""PyABSA's APC files: a text with `$T$` for its target, then the target, then its polarity."""

from collections.abc import Sequence
from pathlib import Path

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Reading, Record
from spacy_ssa.formats.options import DEFAULT_OPTIONS, ReadOptions
from spacy_ssa.formats.partial_labels import labels_on, named_polarities, partial_record
from spacy_ssa.formats.record_loop import BadRecord, Log, read_records
from spacy_ssa.formats.text import read_lines

MARK = "$T$"


def read(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> Reading:
    """A text is repeated for each of its targets, and becomes one record."""
    blocks: list[tuple[int, list[str]]] = []
    for number, line in read_lines(path, options.encoding):
        if MARK in line:
            blocks.append((number, []))
        if not blocks:
            raise SsaError(f"{path}, line {number}: a text must mark its target with {MARK}.")
        blocks[-1][1].append(line.strip())
    groups: dict[str, tuple[str, list[list[str]]]] = {}
    for number, lines in blocks:
        # Files put spaces around the mark, whether or not the text had any.
        key = "".join(lines[0].replace(MARK, "".join(lines[1:2])).split())
        groups.setdefault(key, (f"line {number}", []))[1].append(lines)
    reading = read_records(path, groups.values(), _read_group, options)
    return named_polarities(path, reading, options)


def _read_group(blocks: Sequence[list[str]], position: str, log: Log) -> Record | None:
    if any(len(lines) != 3 for lines in blocks):
        raise BadRecord("a text must be followed by two lines, its target and its polarity")
    text = blocks[0][0].replace(MARK, blocks[0][1])
    letters = [place for place, letter in enumerate(text) if not letter.isspace()]
    opinions = []
    for marked, words, polarity in blocks:
        first, size = (len("".join(part.split())) for part in (marked.partition(MARK)[0], words))
        opinions += labels_on(((letters[first], letters[first + size - 1] + 1),), polarity)
    return partial_record(position, text, opinions, has_targets=True, log=log)
