"""Reviews and their opinions as columns of numbers. The texts stay on disk."""

import json
from array import array
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import unescape
from tempfile import TemporaryFile
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from spacy_ssa.analysis.gists import Subjects, phrase_of
from spacy_ssa.analysis.things import thing_of
from spacy_ssa.core.offsets import quote
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.printable import shorten
from spacy_ssa.core.record import Result
from spacy_ssa.core.tones import NEGATIVE, NEUTRAL, POSITIVE, Tone, tone_of

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
T = TypeVar("T", bound=Hashable)

_MAX_SIDES = 10


@dataclass(frozen=True, slots=True)
class Side:
    """What an opinion is counted as: praise, a complaint, neutral, or a label of the user's own."""

    name: str
    tone: Tone


LIKED, DISLIKED = 0, 1
_USUAL_SIDES = (Side("Liked", POSITIVE), Side("Disliked", NEGATIVE), Side("Neutral", NEUTRAL))
_OTHER = Side("Other labels", NEUTRAL)


class Coded(Generic[T]):
    """A column of values that repeat, each held once."""

    def __init__(self) -> None:
        self._numbers: dict[T, int] = {}
        self._codes = array("q")

    def add(self, value: T) -> None:
        self._codes.append(self._numbers.setdefault(value, len(self._numbers)))

    @cached_property
    def values(self) -> list[T]:
        return list(self._numbers)

    @cached_property
    def codes(self) -> Ints:
        return np.array(self._codes, dtype=np.int64)


class Tally:
    """Add every result, `finish`, and then ask. A review is an input row, with all its texts.

    lang: The main language of the texts.
    facets: The kept columns whose cells are wanted for each review.
    """

    def __init__(self, lang: str, facets: Sequence[str]) -> None:
        self.lang, self.sides, self.subjects = lang, list(_USUAL_SIDES), Subjects()
        self.cells: dict[str, Coded[str]] = {name: Coded() for name in facets}
        self.n_reviews = self.n_empty = self.n_skipped = 0
        # For each text.
        self.columns: Coded[str] = Coded()
        # For each opinion.
        self.things: Coded[str] = Coded()
        self.names: Coded[str] = Coded()
        self.wordings: Coded[str] = Coded()
        self.phrases: Coded[str] = Coded()
        self.langs: Coded[str] = Coded()
        self._rows, self._owners, self._places = array("q"), array("q"), array("q")
        self._contents, self._lengths = array("q"), array("q")
        self._seen: Counter[tuple[str, str]] = Counter()
        self._reviews: dict[tuple[str, int], int] = {}
        self._unread: dict[tuple[str, int], bool] = {}
        self._spool = TemporaryFile()  # noqa: SIM115

    def close(self) -> None:
        self._spool.close()

    def add(self, result: Result) -> None:
        # Ids need not be unique, and a sheet's rows may have been sorted.
        self._seen[result.id, result.column] += 1
        row = result.id, self._seen[result.id, result.column]
        if result.problem or not result.text.strip():
            self._unread[row] = self._unread.get(row, False) or bool(result.problem)
            return
        review = self._reviews.setdefault(row, len(self._reviews))
        if review == len(self._contents):
            self._contents.append(0)
            self._lengths.append(0)
            for name, cells in self.cells.items():
                cells.add(result.kept[name].strip())
        self._contents[review] ^= hash((result.column, result.text, *result.kept.values()))
        self._lengths[review] += len(result.text)
        lang = result.lang or self.lang
        for position, opinion in enumerate(result.opinions):
            self._add_opinion(result.text, opinion, lang)
            score = round(100 * (1 if opinion.score is None else opinion.score))
            self._rows.extend((len(self._owners), position, self._side(opinion.polarity), score))
        self.columns.add(result.column)
        self._owners.append(review)
        self._places.append(self._spool.tell())
        fields = [
            (o.holder, o.target, o.expression, o.polarity, o.intensity, o.score)
            for o in result.opinions
        ]
        line = json.dumps([result.id, result.text, result.column, lang, dict(result.kept), fields])
        self._spool.write(f"{line}\n".encode())

    def finish(self) -> None:
        rows = np.array(self._rows, dtype=np.int64).reshape(-1, 4)
        self.text, self.position, self.side, self.score = rows.T
        self.review_of_text: Ints = np.array(self._owners, dtype=np.int64)
        self.review: Ints = self.review_of_text[self.text]
        self.n_reviews = len(self._reviews)
        unread = [
            is_bad for row, is_bad in self._unread.items() if is_bad or row not in self._reviews
        ]
        self.n_skipped, self.n_empty = sum(unread), unread.count(False)
        self.lengths: Ints = np.array(self._lengths, dtype=np.int64)
        self.is_duplicate: Mask = np.ones(self.n_reviews, dtype=bool)
        self.is_duplicate[np.unique(self._contents, return_index=True)[1]] = False
        self._seen, self._reviews = Counter(), {}

    def result(self, text: int) -> Result:
        self._spool.seek(self._places[text])
        id, words, column, lang, kept, fields = json.loads(self._spool.readline())
        opinions = (
            Opinion(
                holder=holder,
                target=target,
                expression=expression,
                polarity=label,
                intensity=intensity,
                score=score,
            ).map_phrases(lambda offsets: tuple((start, end) for start, end in offsets))
            for holder, target, expression, label, intensity, score in fields
        )
        return Result(
            id=id, text=words, column=column, lang=lang, kept=kept, opinions=tuple(opinions)
        )

    def spread(self, limit: int) -> Iterator[Result]:
        """At most so many texts, from all over."""
        return map(self.result, range(0, len(self._places), len(self._places) // limit + 1))

    def _add_opinion(self, text: str, opinion: Opinion, lang: str) -> None:
        thing = thing_of(shorten(unescape(quote(text, opinion.target))), lang)
        name = thing.name if thing.lemmas else ""
        words = shorten(unescape(quote(text, opinion.expression)), 80).lower()
        self.things.add(thing.key)
        self.names.add(name)
        self.wordings.add(words.strip(".,;:! ") or words)
        self.phrases.add(phrase_of(text, opinion, name, lang))
        self.langs.add(lang)
        # German gives every noun a capital.
        if name and lang != "de":
            self.subjects.add(name, text[: opinion.target[0][0]][-3:])

    def _side(self, polarity: str) -> int:
        tone = tone_of(polarity)
        side = next((s for s in _USUAL_SIDES if s.tone == tone), None) or Side(
            shorten(polarity, 30), tone
        )
        if side not in self.sides and len(self.sides) >= _MAX_SIDES:
            side = _OTHER
        if side not in self.sides:
            self.sides.append(side)
        return self.sides.index(side)

    @cached_property
    def is_typical(self) -> Mask:
        """False where the words mostly stand on another side, as "nice" does in a complaint."""
        words = self.wordings.codes
        on_side = words * len(self.sides) + self.side
        return 2 * np.bincount(on_side)[on_side] > np.bincount(words)[words]

    def review_counts(self, field: Coded[str], opinions: Ints) -> tuple[Ints, Ints]:
        """The field's codes among these opinions, and the number of reviews that have each."""
        pairs = np.unique(field.codes[opinions] * self.n_reviews + self.review[opinions])
        return np.unique(pairs // max(self.n_reviews, 1), return_counts=True)

    def commonest(self, field: Coded[str], opinions: Ints) -> list[tuple[str, int]]:
        """The field's values among these opinions, each with its number of reviews."""
        codes, counts = self.review_counts(field, opinions)
        found = ((field.values[c], n) for c, n in zip(codes.tolist(), counts.tolist(), strict=True))
        return sorted(found, key=lambda pair: (-pair[1], len(pair[0]), pair[0]))


def grouped(keys: Ints, values: Ints) -> dict[int, Ints]:
    """The values of each key, in their order."""
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(values[order], starts[1:]), strict=False))
