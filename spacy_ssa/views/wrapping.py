"""Breaking a passage into the lines of a graph. No line ends inside an opinion."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from spacy_ssa.core.offsets import normalize
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.views.layout import SPACE, Line, lay_out
from spacy_ssa.views.passages import SENTENCE_END, Passage, extent

# Text without spaces may break after its own punctuation, and failing that anywhere.
_WORD = re.compile(r"[^\s。！？、，]{1,24}[。！？、，]?|\S")


@dataclass(slots=True)
class _Block:
    """Text that stays on one line: a word, or opinions that overlap and all between them."""

    start: int
    end: int
    opinions: list[Opinion] = field(default_factory=list)
    width: float = 0


def wrap(passage: Passage, width: float) -> Iterator[Line]:
    """Lines of at most `width`, unless one opinion needs more. Sentences stay whole if they fit."""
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
            line.append(block)
            used += block.width
    if line:
        yield _join(passage.text, line)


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
