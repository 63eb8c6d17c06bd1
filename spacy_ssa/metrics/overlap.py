"""The credit that an opinion earns from those on the other side, which SF1 adds up."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy_ssa.core.indexed import TokenOpinion
from spacy_ssa.core.opinion import ROLES
from spacy_ssa.metrics.pairing import Label, Pair


class Tally(NamedTuple):
    """The numerators and denominators of precision and recall. Tallies of records add up."""

    predicted_credit: float
    n_predicted: float
    gold_credit: float
    n_gold: float


def overlap(own: TokenOpinion, other: TokenOpinion) -> float:
    """The mean share of `own`'s three phrases that `other` covers, or 0 if any one is missed.

    An absent holder or target matches only an absent one. An empty expression matches nothing.
    A partial label has no more than a target, and that must be exact.
    """
    if isinstance(own, Label):
        return float(own.target == other.target)
    total = 0.0
    for role in reversed(ROLES):
        mine, theirs = own.phrase(role), other.phrase(role)
        if shared := len(set(mine).intersection(theirs)):
            total += shared / len(mine)
        elif mine or theirs or role == "expression":
            return 0.0
        else:
            total += 1
    return total / len(ROLES)


def credit(own: TokenOpinion, others: Sequence[TokenOpinion], *, polar: bool = True) -> float:
    """The best overlap with any of `others`, provided that one that touches has its polarity.

    As in SemEval's scorer, the best overlap may come from an opinion of another polarity.
    """
    best, agrees = 0.0, not polar
    for other in others:
        if share := overlap(own, other):
            best = max(best, share)
            agrees = agrees or other.polarity == own.polarity
    return best if agrees else 0.0


def graph_tally(pair: Pair, *, polar: bool = True) -> Tally:
    return Tally(
        sum(credit(opinion, pair.gold, polar=polar) for opinion in pair.predicted),
        len(pair.predicted),
        sum(credit(opinion, pair.predicted, polar=polar) for opinion in pair.gold),
        len(pair.gold),
    )
