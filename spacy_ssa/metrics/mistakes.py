"""Each difference between gold and predicted opinions, sorted into kinds of mistake."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from spacy_ssa.core.indexed import TokenOpinion, to_offsets
from spacy_ssa.core.opinion import ROLES, Opinion, Role
from spacy_ssa.core.record import Record
from spacy_ssa.metrics.overlap import overlap
from spacy_ssa.metrics.pairing import Label, Pair, pair_up

KINDS = {
    "Missed opinion": "No prediction corresponds to this gold opinion.",
    "Extra opinion": "No gold opinion corresponds to this prediction.",
    "Wrong polarity": "The phrases overlap, but the polarity differs.",
    "Wrong target": "The expressions overlap, but the target is another, missing or added.",
    "Wrong holder": "Expression and target agree, but the holder is another, missing or added.",
    "Wrong expression": "The targets overlap, but the expressions share no word.",
    "Inexact phrase": "The opinion is right, but a phrase is longer or shorter: partial credit.",
}
"""The title of each kind of mistake, and a sentence that explains it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Mistake:
    """One mistake in one record. A missed opinion has no `predicted`, an extra one no `gold`.

    kind: A key of `KINDS`.
    """

    kind: str
    id: str
    text: str
    gold: Opinion | None
    predicted: Opinion | None
    nearby: tuple[Opinion, ...] = ()
    """For an extra opinion, the gold's opinions on the same words."""


def find_mistakes(
    gold: Sequence[Record],
    predicted: Sequence[Record],
    *,
    official: bool = False,
    ignore_holders: bool = False,
) -> list[Mistake]:
    """Every mistake, in the gold's order. Phrases cover the tokens that were scored."""
    pairs = pair_up(gold, predicted, official=official, ignore_holders=ignore_holders)
    spellings = {o.polarity.lower(): o.polarity for s in (*predicted, *gold) for o in s.opinions}

    def restore(opinion: TokenOpinion | None, pair: Pair) -> Opinion | None:
        if opinion is None:
            return None
        polarity = spellings.get(opinion.polarity, opinion.polarity)
        return to_offsets(replace(opinion, polarity=polarity), pair.tokens)

    return [
        Mistake(
            kind=kind,
            id=pair.sentence.id,
            text=pair.sentence.text,
            gold=restore(wanted, pair),
            predicted=restore(found, pair),
            nearby=tuple(filter(None, (restore(o, pair) for o in _nearby(found, wanted, pair)))),
        )
        for pair in pairs
        for kind, wanted, found in _differences(pair)
    ]


def _nearby(
    found: TokenOpinion | None, wanted: TokenOpinion | None, pair: Pair
) -> list[TokenOpinion]:
    words = {*found.expression, *found.target} if found and not wanted else set()
    return [other for other in pair.gold if words & {*other.expression, *other.target}]


def _differences(pair: Pair) -> Iterator[tuple[str, TokenOpinion | None, TokenOpinion | None]]:
    """Match opinions one to one, the most alike first, and name what is wrong with each match."""
    gold, predicted = (dict.fromkeys(side) for side in (pair.gold, pair.predicted))
    for wanted, found in sorted(product(gold, predicted), key=_likeness, reverse=True):
        related = _touch(wanted, found, "expression") or (
            (wanted.target or isinstance(wanted, Label)) and _touch(wanted, found, "target")
        )
        if related and wanted in gold and found in predicted:
            del gold[wanted], predicted[found]
            if kind := _kind(wanted, found):
                yield kind, wanted, found
    yield from (("Missed opinion", wanted, None) for wanted in gold)
    yield from (("Extra opinion", None, found) for found in predicted)


def _likeness(match: tuple[TokenOpinion, TokenOpinion]) -> tuple[float, ...]:
    wanted, found = match
    return (
        *(_touch(wanted, found, role) for role in reversed(ROLES)),
        wanted.polarity == found.polarity,
        overlap(wanted, found) + overlap(found, wanted),
    )


def _touch(wanted: TokenOpinion, found: TokenOpinion, role: Role) -> bool:
    mine, theirs = wanted.phrase(role), found.phrase(role)
    return not set(mine).isdisjoint(theirs) or (role != "expression" and mine == theirs)


def _kind(wanted: TokenOpinion, found: TokenOpinion) -> str | None:
    for role in () if isinstance(wanted, Label) else reversed(ROLES):
        if not _touch(wanted, found, role):
            return f"Wrong {role}"
    if wanted.polarity != found.polarity:
        return "Wrong polarity"
    return "Inexact phrase" if any(wanted.phrase(r) != found.phrase(r) for r in ROLES) else None
