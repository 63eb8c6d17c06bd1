"""The themes and things of all the reviews, of one group, or of one text column."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from spacy_ssa.analysis.tally import DISLIKED, LIKED, Ints, Mask, Tally, grouped
from spacy_ssa.analysis.themes import Themes

MOODS = ("likes", "mixed", "dislikes", "neither", "silent")
_N_LEADERS = 10


@dataclass(frozen=True, slots=True, eq=False)
class Column:
    """The opinions on a topic on one side, and the number of reviews that hold them."""

    opinions: Ints
    count: int


@dataclass(frozen=True, slots=True, eq=False)
class Topic:
    """`number` is the same in every section. `kind` is a theme's, or "thing"."""

    number: int
    name: str
    kind: str
    count: int
    columns: dict[int, Column]

    def on(self, side: int) -> int:
        return self.columns[side].count if side in self.columns else 0


@dataclass(frozen=True, slots=True)
class Section:
    """`name` is empty for all the reviews."""

    name: str
    moods: dict[str, int]
    themes: list[Topic]
    things: list[Topic]
    n_things: int

    @property
    def n_reviews(self) -> int:
        return sum(self.moods.values())

    def leaders(self, side: int) -> list[Topic]:
        own = (topic for topic in self.themes if topic.kind == "theme" and topic.on(side))
        return sorted(own, key=lambda topic: -topic.on(side))


def find_section(
    tally: Tally, themes: Themes, name: str, has_text: Mask, n_things: int, *, with_empty: bool
) -> Section:
    """has_text: Which texts it is of. with_empty: List the themes that no opinion is in, too."""
    has_opinion = has_text[tally.text]
    is_own = has_opinion[themes.opinions]
    by_theme = grouped(themes.numbers[is_own], themes.opinions[is_own])
    topic = partial(_topic, tally)
    listed = [
        topic(number, theme.name, theme.kind, by_theme.get(number, np.zeros(0, dtype=np.int64)))
        for number, theme in enumerate(themes.themes)
        if number in by_theme or (with_empty and theme.kind == "theme")
    ]
    named = np.flatnonzero(
        has_opinion & np.array(list(map(bool, tally.things.values)), dtype=bool)[tally.things.codes]
    )
    by_thing = grouped(tally.things.codes[named], named)
    things = [
        topic(n, thing_name(tally, by_thing[n]), "thing", by_thing[n])
        for n in dict.fromkeys(_leading(tally, named, n_things))
    ]
    return Section(
        name=name,
        moods=_moods(tally, has_text, has_opinion),
        themes=sorted(listed, key=lambda own: (own.kind != "theme", -own.count)),
        things=sorted(things, key=lambda own: -own.count),
        n_things=len(by_thing),
    )


def thing_name(tally: Tally, opinions: Ints) -> str:
    codes, counts = np.unique(tally.names.codes[opinions], return_counts=True)
    name = tally.names.values[codes[counts.argmax()]]
    return name.capitalize() if name.islower() else name


def _leading(tally: Tally, opinions: Ints, limit: int) -> Iterator[int]:
    """The commonest things, and the leaders of every side however rare they are."""
    sides = grouped(tally.side[opinions], opinions).values()
    for own, n in [(opinions, limit), *((side, _N_LEADERS) for side in sides)]:
        codes, counts = tally.review_counts(tally.things, own)
        yield from codes[np.argsort(-counts, kind="stable")[:n]].tolist()


def _topic(tally: Tally, number: int, name: str, kind: str, opinions: Ints) -> Topic:
    def count(own: Ints) -> int:
        return len(np.unique(tally.review[own]))

    sides = grouped(tally.side[opinions], opinions)
    return Topic(
        number,
        name,
        kind,
        count(opinions),
        {s: Column(own, count(own)) for s, own in sides.items()},
    )


def _moods(tally: Tally, has_text: Mask, has_opinion: Mask) -> dict[str, int]:
    def reviews(numbers: Ints) -> Mask:
        return np.bincount(numbers, minlength=tally.n_reviews) > 0

    likes, dislikes = (
        reviews(tally.review[has_opinion & (tally.side == s)]) for s in (LIKED, DISLIKED)
    )
    speaks, is_read = reviews(tally.review[has_opinion]), reviews(tally.review_of_text[has_text])
    kinds = (
        likes & ~dislikes,
        likes & dislikes,
        dislikes & ~likes,
        speaks & ~likes & ~dislikes,
        is_read & ~speaks,
    )
    return {mood: int(own.sum()) for mood, own in zip(MOODS, kinds, strict=True) if own.any()}
