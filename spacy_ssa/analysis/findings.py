"""Which topics a report shows, for all the reviews and for each part of them."""

import re
from calendar import month_abbr, month_name
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from spacy_ssa.analysis.tally import DISLIKED, LIKED, Kind, Mood, Scope, Side, Tally
from spacy_ssa.analysis.tones import NEUTRAL
from spacy_ssa.core.opinion import Opinion

_CHART_LENGTH = 10
_N_COMPARED = 6
_MONTHS = {
    name.lower(): str(number)
    for names in (month_abbr, month_name)
    for number, name in enumerate(names)
}


@dataclass(frozen=True, slots=True)
class Quote:
    """An excerpt with its opinion. `graph` is the index of its picture."""

    text: str
    opinion: Opinion
    id: str
    part: str
    graph: int


@dataclass(slots=True)
class Column:
    """What is said of a topic on one side. Its lists are filled while the page has room."""

    scope: Scope
    side: Side
    count: int
    wording: list[tuple[str, int]] = field(default_factory=list)
    names: list[tuple[str, int]] = field(default_factory=list)
    quotes: list[Quote] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Topic:
    """A thing, a category, or the opinions that name nothing."""

    key: str
    name: str
    count: int
    columns: dict[int, Column]

    @property
    def liked(self) -> int:
        return sum(column.count for column in self.columns.values() if column.side == LIKED)

    @property
    def disliked(self) -> int:
        return sum(column.count for column in self.columns.values() if column.side == DISLIKED)

    @property
    def typical(self) -> list[str]:
        wording = [pair for column in self.columns.values() for pair in column.wording]
        return [words for words, _ in sorted(wording, key=lambda pair: -pair[1])[:3]]


@dataclass(frozen=True, slots=True)
class Chart:
    """Each bar is the index of a thing in its section, and a count."""

    side: Side
    bars: list[tuple[int, int]]


@dataclass(frozen=True, slots=True)
class Section:
    """The findings for one part of the reviews, or for all of them when `part` is None."""

    part: str | None
    moods: dict[Mood, int]
    charts: list[Chart]
    things: list[Topic]
    n_things: int
    categories: list[Topic]
    unnamed: list[Topic]

    @property
    def n_reviews(self) -> int:
        return sum(self.moods.values())


@dataclass(frozen=True, slots=True)
class Comparison:
    """For each part and each of the leading topics, the reviews that like and that dislike it."""

    topics: list[Topic]
    rows: list[list[tuple[int, int]]]


def find(tally: Tally, part: str | None, limit: int) -> Section:
    """About `limit` things, with the leaders of every side among them however rare they are."""
    leaders = {
        index: tally.commonest("key", Scope("thing", part=part, side=index), _CHART_LENGTH)
        for index, side in enumerate(tally.sides)
        if side.tone != NEUTRAL
    }
    charted = [key for bars in leaders.values() for key, _ in bars]
    things = _topics(tally, "thing", part, limit, charted)
    places = {topic.key: place for place, topic in enumerate(things)}
    categories = _topics(tally, "category", part, limit)
    return Section(
        part=part,
        moods=tally.moods(part),
        charts=[
            Chart(tally.sides[index], [(places[key], count) for key, count in bars])
            for index, bars in leaders.items()
            if bars
        ],
        things=things,
        n_things=tally.count(Scope("thing", part=part), "key"),
        categories=sorted(categories, key=lambda topic: not topic.key),
        unnamed=_topics(tally, "unnamed", part, 1),
    )


def compare(tally: Tally, whole: Section, parts: Sequence[str]) -> Comparison:
    categories = [topic for topic in whole.categories if topic.key]
    kind: Kind = "category" if categories else "thing"
    topics = (categories or whole.things)[:_N_COMPARED]
    rows = [[tally.by_side(Scope(kind, topic.key, part)) for topic in topics] for part in parts]
    liked, disliked = map(tally.sides.index, (LIKED, DISLIKED))
    return Comparison(
        topics, [[(n.get(liked, 0), n.get(disliked, 0)) for n in row] for row in rows]
    )


def in_reading_order(parts: Sequence[str]) -> list[str]:
    """Alphabetical, but with 9 before 10, March before April, and the blank value last."""

    def key(part: str) -> list[tuple[int, int, str]]:
        words = re.findall(r"\d+|[^\W\d]+", part.lower())
        if words and words[0] in _MONTHS and all(map(str.isdecimal, words[1:])):
            words = [*words[1:], _MONTHS[words[0]]]
        return [(0, int(word), "") if word.isdecimal() else (1, 0, word) for word in words]

    return sorted(parts, key=lambda part: (not part, key(part)))


def _topics(
    tally: Tally, kind: Kind, part: str | None, limit: int, wanted: Sequence[str] = ()
) -> list[Topic]:
    commonest = [key for key, _ in tally.commonest("key", Scope(kind, part=part), limit)]
    topics = []
    for key in dict.fromkeys([*commonest, *wanted]):
        scope = Scope(kind, key, part)
        columns = {
            side: Column(replace(scope, side=side), tally.sides[side], count)
            for side, count in tally.by_side(scope).items()
        }
        topics.append(Topic(key, _name(tally, scope), tally.count(scope), columns))
    return sorted(topics, key=lambda topic: -topic.count)


def _name(tally: Tally, scope: Scope) -> str:
    if scope.kind == "unnamed":
        return "“It”, or no target"
    if scope.kind == "category":
        return scope.key or "In no category"
    [(name, _)] = tally.commonest("name", scope, 1)
    return name.capitalize() if name.islower() else name
