"""Gold and predicted records, paired by id and put in the same tokens."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.indexed import Indices, TokenOpinion
from spacy_ssa.core.offsets import Offsets, covered_tokens
from spacy_ssa.core.opinion import ROLES, Opinion
from spacy_ssa.core.record import Record
from spacy_ssa.metrics.scored_tokens import official_indices, official_tokens, scoring_tokens


@dataclass(frozen=True, slots=True, kw_only=True)
class Label(TokenOpinion):
    """What partial gold says or is told: the polarity of a target, or with none, of a text."""

    expression: Indices = ()


@dataclass(frozen=True, slots=True)
class Pair:
    """One gold record with both sides' opinions as scores see them.

    Polarities are in lower case, and holders are gone where they are ignored.
    """

    sentence: Record
    tokens: Offsets
    gold: tuple[TokenOpinion, ...]
    predicted: tuple[TokenOpinion, ...]
    candidates: tuple[TokenOpinion, ...] = ()
    """Where only the text is labelled, the opinions from which its label is `predicted`."""


def pair_up(
    gold: Sequence[Record],
    predicted: Sequence[Record],
    *,
    official: bool = False,
    ignore_holders: bool = False,
) -> list[Pair]:
    """One pair for each gold record, in the gold's order."""
    check_records(gold, predicted)
    by_id = {record.id: record for record in predicted}
    return [_pair(record, by_id[record.id], official, ignore_holders) for record in gold]


def check_records(gold: Sequence[Record], predicted: Sequence[Record]) -> None:
    """Refuse predictions that are not one for each gold record, on the same text or on none."""
    wanted, given = (Counter(sentence.id for sentence in side) for side in (gold, predicted))
    if repeated := [key for key, count in wanted.items() if count > 1]:
        raise SsaError(
            f"The gold's ids are not unique: {_examples(repeated, 'repeated')}. "
            "Give each record its own id."
        )
    if blank := [sentence.id for sentence in gold if sentence.opinions and not sentence.text]:
        raise SsaError(
            f"The gold has opinions but no text: {_examples(blank, 'blank')}. "
            "Give the gold first and the predictions after it."
        )
    faults = {
        "missing": [key for key in wanted if key not in given],
        "extra": [key for key in given if key not in wanted],
        "repeated": [key for key, count in given.items() if count > 1],
    }
    if found := [_examples(ids, fault) for fault, ids in faults.items() if ids]:
        raise SsaError(
            f"The predictions' ids do not match the gold's: {', '.join(found)}. "
            "Give one record for each gold id, even where it has no opinions."
        )
    texts = {sentence.id: sentence.text for sentence in gold}
    if changed := [record.id for record in predicted if not _fits(record, texts[record.id])]:
        raise SsaError(
            f"The predictions are not for the gold's text: {_examples(changed, 'changed')}. "
            "Predict on this copy of the corpus, since offsets into another one mean other words."
        )


def _fits(record: Record, text: str) -> bool:
    if record.text:
        return record.text == text
    return all(
        start <= len(text)
        for opinion in record.opinions
        for role in ROLES
        for start, _ in opinion.phrase(role)
    )


def _examples(ids: Sequence[str], fault: str) -> str:
    shown = ", ".join(f'"{key[:60]}"' for key in ids[:2])
    return f"{len(ids)} {fault} ({shown}{', ...' if len(ids) > 2 else ''})"


def _pair(gold: Record, predicted: Record, official: bool, ignore_holders: bool) -> Pair:
    if not gold.opinions and not predicted.opinions:
        return Pair(gold, (), (), ())
    tokens = official_tokens(gold) if official else scoring_tokens(gold)
    select = official_indices if official else covered_tokens
    with_holders = not ignore_holders and (official or "holder" in gold.roles)

    def index(opinion: Opinion) -> TokenOpinion:
        return TokenOpinion(
            holder=select(tokens, opinion.holder) if with_holders else (),
            target=select(tokens, opinion.target),
            expression=select(tokens, opinion.expression),
            polarity=(opinion.polarity or "none").lower(),
            score=opinion.score,
        )

    wanted, found = (tuple(map(index, record.opinions)) for record in (gold, predicted))
    if not gold.is_partial:
        return Pair(gold, tokens, wanted, found if with_holders else _distinct(found))
    if labels_targets(gold):
        return Pair(gold, tokens, _target_labels(wanted), _target_labels(found))
    labels = _distinct([Label(polarity=opinion.polarity) for opinion in wanted])
    return Pair(gold, tokens, labels, text_labels(found, len(labels)), found)


def labels_targets(gold: Record) -> bool:
    return "target" in gold.roles or any(opinion.target for opinion in gold.opinions)


def _target_labels(opinions: Sequence[TokenOpinion]) -> tuple[TokenOpinion, ...]:
    aimed = (opinion for opinion in opinions if opinion.target)
    return _distinct([Label(target=o.target, polarity=o.polarity, score=o.score) for o in aimed])


def text_labels(opinions: Sequence[TokenOpinion], n_labels: int) -> tuple[TokenOpinion, ...]:
    """The polarities with the highest summed scores, as many as the gold has."""
    weights: dict[str, float] = {}
    for opinion in opinions:
        if opinion.polarity != "neutral":
            weights[opinion.polarity] = weights.get(opinion.polarity, 0) + confidence(opinion)
    leaders = sorted(weights, key=weights.__getitem__, reverse=True) or ["neutral"]
    return tuple(Label(polarity=polarity) for polarity in leaders[:n_labels])


def confidence(opinion: Opinion | TokenOpinion) -> float:
    """The score that thresholds see. An opinion without one passes them all."""
    return 1.0 if opinion.score is None else opinion.score


def _distinct(opinions: Sequence[TokenOpinion]) -> tuple[TokenOpinion, ...]:
    """Of opinions that differ only in their score, the most confident."""
    best = {replace(opinion, score=None): opinion for opinion in sorted(opinions, key=confidence)}
    return tuple(best.values())
