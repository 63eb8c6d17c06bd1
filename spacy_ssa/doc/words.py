"""A Doc's words as a reader sees them: its tokens, less markup, cut where a space is missing."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from spacy.tokens import Doc

from spacy_ssa.core.markup import Edit, find_edits
from spacy_ssa.core.tokens import UNSPACED

OWN_TOKENS = "spacy_ssa.own_tokens"
"""Set in `user_data`, it says that the tokens are a corpus's own, to be read as they are."""
LONGEST_WORD = 100
"""Longer tokens are links, hashes or debris. Like whitespace, they are passed over."""

_INVISIBLE = re.compile(r"[\s\x00-\x1f\xad\u200b-\u200f\u202a-\u202e\u2060\ufe0f\ufeff]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_WORD = re.compile(
    rf"[{UNSPACED}]\u3099?|https?://[^\s\0{UNSPACED}]+|\d+(?:[.,:]\d+)+"
    r"|[a-zA-Z]+(?=n['’]t\b)|n['’]t\b|(?<=\w)['’]\w{1,2}\b"
    rf"|(?:[^\W{UNSPACED}]|[\u0300-\u036f\u0900-\u0963])+|\.+|\S"
)


class Word(NamedTuple):
    """`number` is its token's index.

    gap: What is read between it and the word before. `is_edited` if the text has something else.
    """

    number: int
    start: int
    end: int
    text: str
    gap: str = ""
    is_edited: bool = False

    @property
    def line_breaks(self) -> int:
        return self.gap.count("\n") or self.gap.count("\r")


def doc_words(doc: Doc) -> list[Word]:
    text = doc.text
    is_raw = not doc.user_data.get(OWN_TOKENS)
    edits = find_edits(text) if is_raw else []
    places = enumerate(doc.to_array(["IDX", "LENGTH"]).tolist())
    tokens = [Word(i, at, at + size, text[at : at + size]) for i, (at, size) in places]
    words, end = [], 0
    by_letter = is_raw and _is_unsegmented(tokens, text)
    for word in _cut_again(tokens, text, edits, by_letter) if edits or by_letter else tokens:
        if len(word.text) <= LONGEST_WORD and not _INVISIBLE.fullmatch(word.text):
            gap = written = text[end : word.start]
            if edits:
                gap = "".join(edit.text for edit in _read(text, end, word.start, edits))
            words.append(Word(*word[:4], gap, gap != written))
            end = word.end
    return words


def _is_unsegmented(tokens: Sequence[Word], text: str) -> bool:
    """Whether there is Chinese or Japanese that the tokenizer cut only at spaces and marks."""
    return bool(_UNSPACED.search(text)) and not any(
        one.end == other.start and _UNSPACED.match(one.text[-1]) and _UNSPACED.match(other.text)
        for one, other in pairwise(tokens)
    )


def _cut_again(
    tokens: Sequence[Word], text: str, edits: Sequence[Edit], by_letter: bool
) -> Iterator[Word]:
    def is_touched(token: Word) -> bool:
        if by_letter and _UNSPACED.search(token.text):
            return True
        place = bisect_left(edits, token.start, key=attrgetter("end"))
        return place < len(edits) and edits[place].start <= token.end

    for touched, group in groupby(tokens, is_touched):
        own = list(group)
        if not touched:
            yield from own
            continue
        pieces = _read(text, own[0].start, own[-1].end, edits)
        # An invisible character keeps a word from running over a tag.
        letters = [(letter, piece) for piece in pieces for letter in piece.text or "\0"]
        for match in _WORD.finditer("".join(letter for letter, _ in letters)):
            start, end = letters[match.start()][1].start, letters[match.end() - 1][1].end
            token = own[bisect_right(own, start, key=attrgetter("start")) - 1]
            yield Word(token.number, start, end, match[0])


def _read(text: str, start: int, end: int, edits: Sequence[Edit]) -> Iterator[Edit]:
    """The edits within a stretch, and between them, each character as itself."""
    place = bisect_left(edits, start, key=attrgetter("start"))
    while place < len(edits) and (edit := edits[place]).end <= end:
        yield from (Edit(i, i + 1, text[i]) for i in range(start, edit.start))
        yield edit
        start, place = edit.end, place + 1
    yield from (Edit(i, i + 1, text[i]) for i in range(start, end))
