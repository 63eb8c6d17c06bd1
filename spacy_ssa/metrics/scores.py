"""The scores of structured sentiment analysis, as docs/evaluation.md defines them."""

from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from dataclasses import dataclass, replace
from functools import partial

from spacy_ssa.core.indexed import TokenOpinion, TokenSentence
from spacy_ssa.core.offsets import covered_tokens
from spacy_ssa.core.opinion import Role
from spacy_ssa.core.record import Record
from spacy_ssa.graphs.dependency import encode
from spacy_ssa.metrics.overlap import Tally, graph_tally
from spacy_ssa.metrics.pairing import Pair, labels_targets, pair_up


@dataclass(frozen=True, slots=True)
class PRF:
    """Precision, recall and F1, in [0, 1]. Each is 0 where there is nothing to count."""

    precision: float
    recall: float
    f1: float

    @classmethod
    def from_tallies(cls, tallies: Iterable[Tally]) -> "PRF":
        total = Tally(*map(sum, zip(Tally(0, 0, 0, 0), *tallies, strict=True)))
        precision = total.predicted_credit / (total.n_predicted or 1)
        recall = total.gold_credit / (total.n_gold or 1)
        return cls(precision, recall, 2 * precision * recall / (precision + recall or 1))


@dataclass(frozen=True, slots=True)
class Scores:
    sf1: PRF
    nsf1: PRF
    holder: PRF
    target: PRF
    expression: PRF
    targeted: PRF
    uf1: PRF
    lf1: PRF
    triplet: PRF


def headline(gold: Sequence[Record]) -> str:
    """What `Scores.sf1` is on this gold, as it counts only what was labelled."""
    names = {
        "SF1" if not r.is_partial else "Targeted F1" if labels_targets(r) else "Accuracy"
        for r in gold
    }
    return names.pop() if len(names) == 1 else "F1 of what was labelled"


def evaluate(
    gold: Sequence[Record],
    predicted: Sequence[Record],
    *,
    official: bool = False,
    ignore_holders: bool = False,
    encoding: str = "head_first",
) -> Scores:
    """Score predictions against the gold records with the same ids.

    official: Select tokens as SemEval-2022's scorer does, and score holders even where the gold
        does not label them.
    encoding: The dependency encoding whose arcs UF1 and LF1 count.
    """
    pairs = pair_up(gold, predicted, official=official, ignore_holders=ignore_holders)
    pairs = [pair for pair in pairs if pair.gold or pair.predicted]
    arcs = [_arcs(pair, encoding) for pair in pairs]

    def matching(items: Callable[[Sequence[TokenOpinion]], Set[Hashable]]) -> PRF:
        return PRF.from_tallies(_shared(items(pair.gold), items(pair.predicted)) for pair in pairs)

    return Scores(
        sf1=PRF.from_tallies(map(graph_tally, pairs)),
        nsf1=PRF.from_tallies(graph_tally(pair, polar=False) for pair in pairs),
        holder=matching(partial(_role_tokens, "holder")),
        target=matching(partial(_role_tokens, "target")),
        expression=matching(partial(_role_tokens, "expression")),
        targeted=matching(lambda opinions: {(o.target, o.polarity) for o in opinions if o.target}),
        uf1=PRF.from_tallies(
            _shared(*({arc[:2] for arc in side} for side in sides)) for sides in arcs
        ),
        lf1=PRF.from_tallies(_shared(*sides) for sides in arcs),
        triplet=matching(
            lambda opinions: {
                (o.target, o.expression, o.polarity) for o in opinions if o.expression
            }
        ),
    )


def _shared(gold: Set[Hashable], predicted: Set[Hashable]) -> Tally:
    n_shared = len(gold & predicted)
    return Tally(n_shared, len(predicted), n_shared, len(gold))


def _role_tokens(role: Role, opinions: Sequence[TokenOpinion]) -> set[int]:
    return {index for opinion in opinions for index in opinion.phrase(role)}


def _arcs(pair: Pair, encoding: str) -> list[set[tuple[int, int, str]]]:
    """The gold's arcs and the predictions'."""
    blank = _with_syntax(pair) if encoding == "syntax" else TokenSentence(len(pair.tokens))
    sides = (tuple(o for o in side if o.expression) for side in (pair.gold, pair.predicted))
    return [
        {(a.head, a.dependent, a.label) for a in encode(replace(blank, opinions=side), encoding)}
        for side in sides
    ]


def _with_syntax(pair: Pair) -> TokenSentence:
    """The gold's syntax on the scored tokens. The pieces of a cut token share its analysis."""
    own, analyses = pair.sentence.tokens, pair.sentence.analyses
    if own is None or not analyses or not any(analysis.relation for analysis in analyses):
        return TokenSentence(len(pair.tokens))
    owners = [covered_tokens(own, (token,))[0] for token in pair.tokens]
    pieces: dict[int | None, int] = {owner: piece for piece, owner in enumerate(owners)}
    return TokenSentence(
        len(pair.tokens),
        heads=tuple(pieces.get(analyses[owner].head) for owner in owners),
        relations=tuple(analyses[owner].relation for owner in owners),
    )
