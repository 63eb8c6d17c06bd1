"""Breaking a passage into the lines of a graph. No line ends inside an opinion."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from spacy_ssa.core.offsets import Offsets, normalize
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.views.layout import SPACE, TEXT_SIZE, Line, lay_out
from spacy_ssa.views.lettering import text_width
from spacy_ssa.views.passages import SENTENCE_END, Passage, extent

# Text without spaces may break after its own punctuation, and failing that anywhere.
_WORD = re.compile(r"[^\s。！？、，]{1,24}[。！？、，]?|\S")
_LONGEST_GAP = 16


@dataclass(slots=True)
class _Block:
    """Text that stays on one line: a word, or opinions that overlap and all between them."""

    start: int
    end: int
    opinions: list[Opinion] = field(default_factory=list)
    width: float = 0


def wrap(passage: Passage, width: float) -> Iterator[Line]:
    """Lines of at most `width`, unless one phrase needs more. Sentences stay whole if they fit."""
    line: list[_Block] = []
    used = 0.0
    for sentence in _sentences(passage):
        for block in sentence:
            needed = sum(each.width for each in sentence) if block is sentence[0] else block.width
            if line and (
                used + needed - SPACE > width or "\n" in passage.text[line[-1].end : block.start]
            ):
                yield _join(passage.text, line)
                line, used = [], 0.0
            words = text_width(passage.text[block.start : block.end], TEXT_SIZE)
            if block.opinions and block.width - SPACE > width and words > width / 2:
                yield from _too_wide(passage.text, block, width)
                continue
            line.append(block)
            used += block.width
    if line:
        yield _join(passage.text, line)


def _too_wide(text: str, block: _Block, width: float) -> Iterator[Line]:
    """The words alone, and under them each opinion, without the words between its phrases."""
    yield from wrap(Passage(text[block.start : block.end]), width)
    yield from (replace(_abridged(text, opinion), is_repeat=True) for opinion in block.opinions)


def _abridged(text: str, opinion: Opinion) -> Line:
    kept = normalize(text, opinion.holder + opinion.target + opinion.expression)
    short, shifts, done = "", [], kept[0][0]
    for start, end in kept:
        gap = text[done:start]
        short += gap if len(gap) <= _LONGEST_GAP else " … "
        shifts.append((start, len(short) - start))
        short, done = short + text[start:end], end

    def move(offsets: Offsets) -> Offsets:
        by = (next(by for first, by in reversed(shifts) if first <= start) for start, _ in offsets)
        return tuple(
            (start + own, end + own) for (start, end), own in zip(offsets, by, strict=True)
        )

    return lay_out(short, (0, len(short)), [opinion.map_phrases(move)])


def _join(text: str, blocks: Sequence[_Block]) -> Line:
    opinions = [opinion for block in blocks for opinion in block.opinions]
    return lay_out(text, (blocks[0].start, blocks[-1].end), opinions)


def _sentences(passage: Passage) -> list[list[_Block]]:
    sentences: list[list[_Block]] = [[]]
    for block in _blocks(passage):
        block.width = _join(passage.text, [block]).width + SPACE
        sentences[-1].append(block)
        if SENTENCE_END.search(passage.text, max(block.end - 2, block.start), block.end + 1):
            sentences.append([])
    return sentences


def _blocks(passage: Passage) -> list[_Block]:
    text = passage.text
    pieces = [_Block(*word.span()) for word in _WORD.finditer(text)]
    for opinion in passage.opinions:
        trimmed = opinion.map_phrases(lambda offsets: normalize(text, offsets))
        if trimmed.expression:
            pieces.append(_Block(*extent(trimmed), [trimmed]))
    blocks: list[_Block] = []
    for piece in sorted(pieces, key=lambda piece: piece.start):
        if blocks and piece.start < blocks[-1].end:
            blocks[-1].end = max(blocks[-1].end, piece.end)
            blocks[-1].opinions += piece.opinions
        else:
            blocks.append(piece)
    return blocks
