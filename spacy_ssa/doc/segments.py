"""Cutting a Doc into the stretches that are parsed one at a time: sentences, as a rule."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Doc

from spacy_ssa.core.indexed import TokenSentence, Words
from spacy_ssa.core.offsets import Offsets

LONGEST_WORD = 100
"""Longer tokens are links, hashes or debris. Like whitespace, they are passed over."""
LONGEST_SENTENCE = 200
"""A longer stretch is text without punctuation, and is cut into pieces of up to `PIECE` tokens."""
PIECE = 60

_INVISIBLE = re.compile(r"[\s\x00-\x1f\xad\u200b-\u200f\u202a-\u202e\u2060\ufe0f\ufeff]+")
_ENDING = re.compile(r"[.!?…。！？؟।]+")
_CLOSING = re.compile(r"[\"'”’»)\]}]+")


class _Word(NamedTuple):
    number: int
    start: int
    text: str
    line_breaks: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True, slots=True)
class Segment:
    """`numbers` are the tokens' indices in the doc, and `offsets` their characters."""

    numbers: tuple[int, ...]
    offsets: Offsets
    words: Words

    def sentence(self, doc: Doc) -> TokenSentence:
        """The segment as a parser sees it, with the doc's syntax if it has any."""
        tokens = [doc[number] for number in self.numbers]
        if not any(token.dep for token in tokens):
            return TokenSentence(len(tokens))
        places = {number: place for place, number in enumerate(self.numbers)}
        heads = tuple(None if t.head.i == t.i else places.get(t.head.i) for t in tokens)
        return TokenSentence(len(tokens), heads=heads, relations=tuple(t.dep_ for t in tokens))


def segments(doc: Doc) -> list[Segment]:
    """Follows the doc's sentence boundaries, or else finds its own. The doc is not changed."""
    words = _words(doc)
    if not words:
        return []
    starts = _given_starts(doc, words) if doc.has_annotation("SENT_START") else _own_starts(words)
    has_lemmas, has_tags = doc.has_annotation("LEMMA"), doc.has_annotation("POS")
    found = []
    for first, stop in pairwise([0, *starts, len(words)]):
        for piece in _pieces(words[first:stop]):
            numbers = tuple(word.number for word in piece)
            encoded = Words(
                tuple(word.text for word in piece),
                (*(word.end < after.start for word, after in pairwise(piece)), False),
                tuple(doc[number].lemma_ for number in numbers) if has_lemmas else None,
                tuple(doc[number].pos_ for number in numbers) if has_tags else None,
            )
            found.append(Segment(numbers, tuple((w.start, w.end) for w in piece), encoded))
    return found


def _words(doc: Doc) -> list[_Word]:
    words, line_breaks = [], 0
    for token in doc:
        text = token.text
        if _INVISIBLE.fullmatch(text):
            line_breaks += text.count("\n") or text.count("\r")
        elif len(text) <= LONGEST_WORD:
            words.append(_Word(token.i, token.idx, text, line_breaks))
            line_breaks = 0
    return words


def _given_starts(doc: Doc, words: Sequence[_Word]) -> Iterator[int]:
    sentence_numbers = (doc.to_array("SENT_START") == 1).cumsum().tolist()
    for place, (before, word) in enumerate(pairwise(words), 1):
        if sentence_numbers[before.number] != sentence_numbers[word.number]:
            yield place


def _own_starts(words: Sequence[_Word]) -> Iterator[int]:
    ending = None
    for place, (before, word) in enumerate(pairwise(words), 1):
        if _ENDING.fullmatch(before.text):
            ending = before.text
        closes = before.end == word.start and _CLOSING.fullmatch(word.text)
        if not word.line_breaks and (closes or _ENDING.fullmatch(word.text)):
            continue
        goes_on = word.text[0].islower()
        # After a full stop people often go on in lower case, but after these it is one sentence.
        trails_off = ending and (ending.endswith(("..", "…")) or ending != before.text)
        if (ending and not (trails_off and goes_on)) or word.line_breaks > goes_on:
            yield place
        ending = None


def _pieces(words: Sequence[_Word]) -> Iterator[Sequence[_Word]]:
    def fitness(place: int) -> tuple[bool, bool, int]:
        return words[place - 1].text in ",;:", words[place].text.istitle(), place

    first = 0
    while len(words) > LONGEST_SENTENCE and len(words) - first > PIECE:
        last = min(first + PIECE, len(words) - PIECE // 3)
        cut = max(range(first + PIECE // 3, last + 1), key=fitness)
        yield words[first:cut]
        first = cut
    yield words[first:]
