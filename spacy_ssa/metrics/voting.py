"""Combining several systems' predictions by vote."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from spacy_ssa.core.indexed import TokenOpinion
from spacy_ssa.core.opinion import ROLES, Opinion, in_text_order
from spacy_ssa.core.record import Record
from spacy_ssa.metrics.overlap import overlap
from spacy_ssa.metrics.pairing import confidence


class _Vote(NamedTuple):
    """`letters` is the opinion with each character as a token, since a file may have no text."""

    system: int
    opinion: Opinion
    letters: TokenOpinion


def merge(systems: Sequence[Sequence[Record]], n_votes: int | None = None) -> list[Record]:
    """The opinions that `n_votes` systems have, or more than half. All have the same ids."""
    n_votes = n_votes or len(systems) // 2 + 1
    by_id = [{record.id: record for record in system} for system in systems]
    merged = []
    for first in systems[0]:
        records = [system[first.id] for system in by_id]
        votes = [_vote(n, opinion) for n, own in enumerate(records) for opinion in own.opinions]
        winners = (_winner(group, len(systems)) for group in _groups(votes, n_votes))
        distinct = {replace(o, score=None): o for o in sorted(winners, key=confidence)}
        fullest = max(records, key=lambda record: len(record.text))
        merged.append(replace(fullest, opinions=in_text_order(distinct.values())))
    return merged


def _vote(system: int, opinion: Opinion) -> _Vote:
    holder, target, expression = (
        tuple(index for start, end in opinion.phrase(role) for index in range(start, end))
        for role in ROLES
    )
    letters = TokenOpinion(holder=holder, target=target, expression=expression, polarity="")
    return _Vote(system, opinion, letters)


def _groups(votes: Sequence[_Vote], n_votes: int) -> Iterator[list[_Vote]]:
    """The best supported first. Each leads with the vote that overlaps the others most."""
    likeness = [
        [overlap(a.letters, b.letters) + overlap(b.letters, a.letters) for b in votes]
        for a in votes
    ]
    left = dict(enumerate(votes))

    def backers(seed: int) -> list[int]:
        touching = sorted((n for n in left if likeness[seed][n]), key=likeness[seed].__getitem__)
        closest = {left[n].system: n for n in touching if left[n].system != left[seed].system}
        return [seed, *closest.values()]

    def support(group: list[int]) -> tuple[int, float, float]:
        agreement = sum(likeness[group[0]][n] for n in group)
        return len(group), agreement, confidence(left[group[0]].opinion)

    while left and len(best := max(map(backers, left), key=support)) >= n_votes:
        yield [left.pop(number) for number in best]


def _winner(group: Sequence[_Vote], n_systems: int) -> Opinion:
    """Of polarities with as many votes, the surer wins."""
    opinions = sorted((vote.opinion for vote in group), key=confidence, reverse=True)
    ((polarity, _),) = Counter(opinion.polarity for opinion in opinions).most_common(1)
    score = round(sum(map(confidence, opinions)) / n_systems, 2)
    return replace(group[0].opinion, polarity=polarity, score=score)
