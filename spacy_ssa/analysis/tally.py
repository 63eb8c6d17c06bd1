"""Counts of reviews and their opinions. They are exact, and kept on disk so memory stays flat."""

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from spacy_ssa.analysis.things import Categories, Thing, thing_of
from spacy_ssa.analysis.tones import NEGATIVE, NEUTRAL, POSITIVE, Tone, tone_of
from spacy_ssa.core.offsets import quote
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.printable import shorten
from spacy_ssa.core.record import Result

Kind = Literal["thing", "category", "unnamed"]
Mood = Literal["likes", "mixed", "dislikes", "neither", "silent"]

_MAX_SIDES = 10
_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE review (number INTEGER PRIMARY KEY, part, mood, id, record);
CREATE TABLE mention (kind, key, side, part, review, position, name, wording, score);
"""


@dataclass(frozen=True, slots=True)
class Side:
    """What an opinion is counted as: liked, disliked, neutral, or a label of the user's own."""

    name: str
    tone: Tone


LIKED, DISLIKED = Side("Liked", POSITIVE), Side("Disliked", NEGATIVE)
_USUAL_SIDES = {side.tone: side for side in (LIKED, DISLIKED, Side("Neutral", NEUTRAL))}
_OTHER = Side("Other labels", NEUTRAL)


@dataclass(frozen=True, slots=True)
class Scope:
    """The mentions that agree with every field that is not None.

    key: Which thing or category. It is empty for the things in no category.
    part: A value of the column that the report is split by.
    side: An index into `Tally.sides`.
    """

    kind: Kind
    key: str | None = None
    part: str | None = None
    side: int | None = None


@dataclass(frozen=True, slots=True)
class Review:
    number: int
    id: str
    part: str
    text: str
    opinions: tuple[Opinion, ...]


class Tally:
    """Add every result, `finish`, and then ask. Every count is of distinct reviews."""

    def __init__(self, lang: str, categories: Categories | None) -> None:
        self.sides = list(_USUAL_SIDES.values())
        self.n_opinions = 0
        self._lang, self._categories = lang, categories
        # A database without a name is a temporary file, which vanishes even after a kill.
        self._db = sqlite3.connect("")
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def add(self, result: Result, part: str) -> None:
        opinions = result.opinions
        self.n_opinions += len(opinions)
        sides = [self._side(opinion.polarity) for opinion in opinions]
        fields = [(o.holder, o.target, o.expression, o.polarity, o.intensity) for o in opinions]
        record = json.dumps([result.text, fields]) if opinions else None
        number = self._db.execute(
            "INSERT INTO review VALUES (NULL, ?, ?, ?, ?)",
            (part, _mood({self.sides[side] for side in sides}), shorten(result.id, 40), record),
        ).lastrowid
        for position, (opinion, side) in enumerate(zip(opinions, sides, strict=True)):
            thing = thing_of(shorten(quote(result.text, opinion.target)), self._lang)
            words = shorten(quote(result.text, opinion.expression), 50).lower()
            row = (side, part, number, position, thing.name, words.strip(".,;:! ") or words)
            self._db.executemany(
                "INSERT INTO mention VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [(*topic, *row, opinion.score) for topic in self._topics(thing)],
            )

    def finish(self) -> None:
        self._db.executescript("""
            CREATE INDEX by_topic ON mention (kind, key, side, part, review);
            CREATE INDEX by_part ON mention (kind, part, key, side, review);
            CREATE INDEX by_mood ON review (part, mood);
        """)

    def moods(self, part: str | None) -> dict[Mood, int]:
        where = "" if part is None else "WHERE part = :part"
        query = f"SELECT mood, count(*) FROM review {where} GROUP BY mood"
        return dict(self._db.execute(query, {"part": part}))

    def n_parts(self) -> int:
        return int(self._db.execute("SELECT count(DISTINCT part) FROM review").fetchone()[0])

    def largest_parts(self, limit: int) -> list[str]:
        query = "SELECT part FROM review GROUP BY part ORDER BY count(*) DESC, part LIMIT ?"
        return [part for (part,) in self._db.execute(query, (limit,))]

    def count(self, scope: Scope, of: Literal["review", "key"] = "review") -> int:
        return int(self._select(f"count(DISTINCT {of})", scope).fetchone()[0])

    def by_side(self, scope: Scope) -> dict[int, int]:
        return dict(self._select("side, count(DISTINCT review)", scope, "GROUP BY side"))

    def commonest(
        self, field: Literal["key", "name", "wording"], scope: Scope, limit: int
    ) -> list[tuple[str, int]]:
        order = f"GROUP BY {field} ORDER BY 2 DESC, length({field}), {field} LIMIT {limit}"
        return self._select(f"{field}, count(DISTINCT review)", scope, order).fetchall()

    def examples(self, scope: Scope, limit: int) -> list[tuple[int, int]]:
        """Reviews' numbers and opinions' positions: the surest of each wording, and so on down."""
        order = f"""
            WINDOW alike AS (PARTITION BY wording)
            ORDER BY row_number() OVER (alike ORDER BY score DESC, review),
                count(*) OVER alike DESC, score DESC, review
            LIMIT {limit}
        """
        return self._select("review, position", scope, order).fetchall()

    def review(self, number: int) -> Review:
        query = "SELECT id, part, record FROM review WHERE number = ?"
        review_id, part, record = self._db.execute(query, (number,)).fetchone()
        text, fields = json.loads(record)
        opinions = (
            Opinion(
                holder=holder, target=target, expression=words, polarity=label, intensity=intensity
            ).map_phrases(lambda offsets: tuple((start, end) for start, end in offsets))
            for holder, target, words, label, intensity in fields
        )
        return Review(number, review_id, part, text, tuple(opinions))

    def _select(self, columns: str, scope: Scope, rest: str = "") -> sqlite3.Cursor:
        fields = {"kind": scope.kind, "key": scope.key, "part": scope.part, "side": scope.side}
        where = " AND ".join(f"{name} = :{name}" for name in fields if fields[name] is not None)
        return self._db.execute(f"SELECT {columns} FROM mention WHERE {where} {rest}", fields)

    def _side(self, polarity: str) -> int:
        tone = tone_of(polarity)
        side = _USUAL_SIDES.get(tone) or Side(shorten(polarity, 30), tone)
        if side not in self.sides and len(self.sides) >= _MAX_SIDES:
            side = _OTHER
        if side not in self.sides:
            self.sides.append(side)
        return self.sides.index(side)

    def _topics(self, thing: Thing) -> Iterator[tuple[Kind, str]]:
        if not thing.lemmas:
            yield "unnamed", ""
            return
        yield "thing", thing.key
        if self._categories:
            yield from (("category", name) for name in self._categories.of(thing) or [""])


def _mood(sides: set[Side]) -> Mood:
    if LIKED in sides:
        return "mixed" if DISLIKED in sides else "likes"
    if DISLIKED in sides:
        return "dislikes"
    return "neither" if sides else "silent"
