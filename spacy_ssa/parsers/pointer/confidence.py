"""How sure the parser is of a recovered opinion."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from spacy_ssa.core.indexed import TokenOpinion
from spacy_ssa.core.opinion import Role
from spacy_ssa.graphs.dependency import ARGUMENTS
from spacy_ssa.nn.parser import Labels
from spacy_ssa.parsers.pointer.tagger import HAS, Tags
from spacy_ssa.parsers.pointer.transitions import Step


class Judge:
    """Scores one sentence's opinions.

    pointing: (n_steps, n_tokens + 1), the probability of each transition at each of the `steps`.
    """

    def __init__(
        self, labels: Labels, tags: Tags, steps: Sequence[Step], pointing: np.ndarray
    ) -> None:
        self.labels, self.tags, self.pointing = labels, tags, pointing[:, 1:]
        self.attachments: dict[int, list[int]] = {}
        for index, step in enumerate(steps):
            if step.choice != step.focus:
                self.attachments.setdefault(step.focus - 1, []).append(index)

    def polarity_at(self, position: int) -> str:
        return self.labels.polarities[self.tags.polarities[position - 1].argmax()]

    def rate(self, opinion: TokenOpinion) -> TokenOpinion:
        """Add the intensity and the score. Any wrong part makes the opinion wrong, so they multiply."""
        expression = list(opinion.expression)
        column = self.labels.polarities.index(opinion.polarity)
        score = self.tags.polarities[expression, column].mean()
        for role in ARGUMENTS:
            score *= self._argument(opinion, role)
        intensity = None
        if self.labels.intensities:
            intensity = self.labels.intensities[self.tags.intensities[expression].sum(0).argmax()]
        return replace(opinion, intensity=intensity, score=min(float(score), 1.0) ** 0.5)

    def _argument(self, opinion: TokenOpinion, role: Role) -> float:
        expression, phrase = list(opinion.expression), opinion.phrase(role)
        if not phrase:
            return 1 - self.tags.roles[expression, HAS[role]].mean()
        # Pointing anywhere in the expression counts: doubt about its head is not doubt of the link.
        steps = [step for token in phrase for step in self.attachments.get(token, ())]
        return self.pointing[steps][:, expression].sum(1).max(initial=0)
