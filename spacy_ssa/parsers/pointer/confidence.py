"""How sure the parser is of a recovered opinion."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from spacy_ssa.core.indexed import TokenOpinion
from spacy_ssa.core.opinion import Role
from spacy_ssa.graphs.dependency import ARGUMENTS
from spacy_ssa.nn.parser import Labels
from spacy_ssa.parsers.pointer.tagger import HAS, WITHIN, Tags
from spacy_ssa.parsers.pointer.transitions import Step


class Confidence:
    """Scores one sentence's opinions.

    pointing: (n_steps, n_tokens + 1), the probability of each transition at each of the `steps`.
    doubt: The power of the confidence in the target and the holder.
    """

    def __init__(
        self, labels: Labels, tags: Tags, steps: Sequence[Step], pointing: np.ndarray, doubt: float
    ) -> None:
        self.labels, self.tags, self.pointing = labels, tags, pointing[:, 1:]
        self.doubt = doubt
        self.attachments: dict[int, list[int]] = {}
        for index, step in enumerate(steps):
            if step.choice != step.focus:
                self.attachments.setdefault(step.focus - 1, []).append(index)

    def polarity_at(self, position: int) -> str:
        return self.labels.polarities[self.tags.polarities[position - 1].argmax()]

    def rate(self, opinion: TokenOpinion) -> TokenOpinion:
        """Add the intensity and the score. One wrong part spoils an opinion, so they multiply."""
        expression = list(opinion.expression)
        roles, polarities, intensities = (
            group[expression].sum(0) / len(expression) for group in self.tags
        )
        score = float(polarities[self.labels.polarities.index(opinion.polarity)])
        for role in ARGUMENTS:
            has_one = float(roles[HAS[role]])
            score *= (
                (has_one * self._link(opinion, role)) ** 0.5
                if opinion.phrase(role)
                else 1 - has_one
            ) ** self.doubt
        intensity = self.labels.intensities[intensities.argmax()] if len(intensities) else None
        # The root keeps the order, and brings a good threshold near the middle of the range.
        return replace(opinion, intensity=intensity, score=min(score, 1.0) ** 0.5)

    def _link(self, opinion: TokenOpinion, role: Role) -> float:
        """The chance that the phrase has this role, and that it attaches to this expression."""
        phrase = list(opinion.phrase(role))
        has_role = self.tags.roles[phrase, WITHIN[role]].sum() / len(phrase)
        # Pointing anywhere in the expression counts: doubt about its head is not doubt of the link.
        steps = [step for token in phrase for step in self.attachments.get(token, ())]
        attaches = self.pointing[steps][:, list(opinion.expression)].sum(1).max(initial=0)
        return float(has_role * attaches)
