"""A text's overall sentiment, derived from its opinions so that the two never disagree."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Result
from spacy_ssa.core.tones import NEGATIVE, POSITIVE, Tone, tone_of


@dataclass(frozen=True, slots=True)
class Overall:
    """`score` lies in [-1, 1]. Its sign says which way a `Mixed` text leans."""

    polarity: Literal["Positive", "Negative", "Mixed", "Neutral"]
    score: float


def overall(opinions: Iterable[Opinion]) -> Overall:
    """See docs/api.md. An opinion without a score, as in gold, weighs 1."""
    weights: dict[Tone, float] = {}
    for opinion in opinions:
        tone = tone_of(opinion.polarity)
        weights[tone] = weights.get(tone, 0) + (1 if opinion.score is None else opinion.score)
    praise, blame = weights.get(POSITIVE, 0), weights.get(NEGATIVE, 0)
    score = round((praise - blame) / max(praise + blame, 1), 2) + 0.0
    if POSITIVE in weights:
        return Overall("Mixed" if NEGATIVE in weights else "Positive", score)
    return Overall("Negative" if NEGATIVE in weights else "Neutral", score)


def text_polarity(result: Result) -> str | None:
    """None for a text that is empty, or was not analysed."""
    is_read = result.text.strip() and not result.problem
    return overall(result.opinions).polarity if is_read else None
