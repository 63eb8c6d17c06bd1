"""Cutting a Doc into the stretches that are parsed one at a time: sentences, as a rule."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import sentencex
from spacy.tokens import Doc

from spacy_ssa.core.indexed import Indices, TokenOpinion, TokenSentence, Words, to_offsets
from spacy_ssa.core.offsets import Offsets, runs
from spacy_ssa.core.opinion import ROLES, Opinion
from spacy_ssa.doc.words import Word, doc_words

LONGEST_SENTENCE = 200
"""A longer stretch is text without punctuation, and is cut into pieces of up to `PIECE` tokens."""
PIECE = 60

_ENDING = re.compile(r"[.!?…。！？؟।]+")
_MORE_ABBREVIATIONS = {"approx", "appt", "esp", "excl", "incl", "misc", "oz", "lb", "ea", "avg"}
_CLOSING = re.compile(r"[\"'”’»」』）】)\]}]+")


@dataclass(frozen=True, slots=True)
class Segment:
    """For each word, `numbers` has its token's index in the doc, and `offsets` its characters."""

    numbers: tuple[int, ...]
    offsets: Offsets
    words: Words
    after_markup: frozenset[int]

    def locate(self, opinion: TokenOpinion) -> Opinion:
        """The opinion in characters. A phrase has a gap where markup lies inside it."""
        located = to_offsets(opinion, self.offsets)
        if not self.after_markup:
            return located
        holder, target, expression = (self._fragments(opinion.phrase(role)) for role in ROLES)
        return replace(located, holder=holder, target=target, expression=expression)

    def _fragments(self, indices: Indices) -> Offsets:
        return tuple(
            (self.offsets[first][0], self.offsets[stop - 1][1])
            for a, b in runs(indices)
            for first, stop in pairwise(sorted({a, b, *self.after_markup & set(range(a, b))}))
        )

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
    words = doc_words(doc)
    if not words:
        return []
    starts: Iterable[int] = _own_starts(words, doc.lang_ or "en")
    if doc.has_annotation("SENT_START"):
        # Whoever set those took markup for words, and could not break inside a token.
        hidden = (
            [p for p in starts if words[p].is_edited] if any(w.is_edited for w in words) else []
        )
        starts = sorted({*_given_starts(doc, words), *hidden})
    has_lemmas, has_tags = doc.has_annotation("LEMMA"), doc.has_annotation("POS")
    found = []
    for first, stop in pairwise([0, *starts, len(words)]):
        for piece in _pieces(words[first:stop]):
            numbers = tuple(word.number for word in piece)
            encoded = Words(
                tuple(word.text for word in piece),
                (*(bool(word.gap) for word in piece[1:]), False),
                tuple(doc[number].lemma_ for number in numbers) if has_lemmas else None,
                tuple(doc[number].pos_ for number in numbers) if has_tags else None,
            )
            after_markup = frozenset(
                place
                for place, (before, word) in enumerate(pairwise(piece), 1)
                if word.is_edited and before.end < word.start
            )
            offsets = tuple((word.start, word.end) for word in piece)
            found.append(Segment(numbers, offsets, encoded, after_markup))
    return found


def _given_starts(doc: Doc, words: Sequence[Word]) -> Iterator[int]:
    sentence_numbers = (doc.to_array("SENT_START") == 1).cumsum().tolist()
    for place, (before, word) in enumerate(pairwise(words), 1):
        if sentence_numbers[before.number] != sentence_numbers[word.number]:
            yield place


def _own_starts(words: Sequence[Word], lang: str) -> Iterator[int]:
    ending = None
    for place, (before, word) in enumerate(pairwise(words), 1):
        if _ENDING.fullmatch(before.text) and not _abbreviates(words, place - 1, lang):
            ending = before.text
        closes = not word.gap and _CLOSING.fullmatch(word.text)
        if not word.line_breaks and (closes or _ENDING.fullmatch(word.text)):
            continue
        goes_on = word.text[0].islower()
        # After a full stop people often go on in lower case, but after these it is one sentence.
        trails_off = ending and (ending.endswith(("..", "…")) or ending != before.text)
        if (ending and not (trails_off and goes_on)) or word.line_breaks > goes_on:
            yield place
        ending = None


def _abbreviates(words: Sequence[Word], place: int, lang: str) -> bool:
    """Whether the word at this place is the full stop of an abbreviation within a sentence."""
    if not place or words[place].text != "." or words[place].gap:
        return False
    short, after = words[place - 1].text, words[place + 1].text
    if not (short.isalpha() and after.isalnum()):
        return False
    if short.lower() in _MORE_ABBREVIATIONS:
        return not after[0].isupper()
    # Only the two words: given more, the library would keep a whole quotation together.
    return len(sentencex.segment(lang, f"{short}. {after}")) == 1


def _pieces(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    def fitness(place: int) -> tuple[bool, bool, int]:
        return words[place - 1].text in ",;:，、；：", words[place].text.istitle(), place

    first = 0
    while len(words) > LONGEST_SENTENCE and len(words) - first > PIECE:
        last = min(first + PIECE, len(words) - PIECE // 3)
        cut = max(range(first + PIECE // 3, last + 1), key=fitness)
        yield words[first:cut]
        first = cut
    yield words[first:]
