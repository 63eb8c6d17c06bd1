"""The opinion-tuple head: one query is one whole opinion."""

from collections.abc import Sequence

from torch import Tensor

from spacy_ssa.core.indexed import TokenOpinion, TokenSentence
from spacy_ssa.core.opinion import Role
from spacy_ssa.parsers.perin.head import Guesses, Head, Lesson, anchored, certainty, chosen
from spacy_ssa.parsers.perin.matching import match
from spacy_ssa.parsers.perin.queries import Queries

MASKS: tuple[Role, ...] = ("expression", "target", "holder")


class OpinionTupleHead(Head):
    n_masks = len(MASKS)
    queries_per_token = 1

    def loss(self, queries: Queries, gold: Sequence[TokenSentence]) -> Tensor:
        lessons = [self.lessons(sentence) for sentence in gold]
        matchings = zip(lessons, match(self, queries, lessons), strict=True)
        taught = [{query: own[place] for place, query in m.items()} for own, m in matchings]
        return self.teach(queries, taught)

    def parse(self, queries: Queries) -> list[list[TokenOpinion]]:
        return [self.decode(guesses) for guesses in self.guess(queries)[0]]

    def lessons(self, sentence: TokenSentence) -> list[Lesson]:
        return [
            Lesson(
                self.label_of(opinion.polarity),
                tuple(opinion.phrase(role) if role in sentence.roles else None for role in MASKS),
                opinion.intensity,
            )
            for opinion in sentence.opinions
        ]

    def decode(self, guesses: Guesses) -> list[TokenOpinion]:
        opinions = []
        rows = zip(guesses.labels, guesses.intensities, guesses.masks, strict=True)
        for labels, intensities, (expressions, targets, holders) in rows:
            label, target, holder = int(labels[1:].argmax()), chosen(targets), chosen(holders)
            sureness = certainty(targets, target) * certainty(holders, holder)
            opinion = TokenOpinion(
                holder=holder,
                target=target,
                expression=anchored(expressions),
                polarity=self.labels.polarities[label],
                intensity=self.intensity_of(intensities),
                score=float(labels[1 + label]) * sureness,
            )
            opinions.append(opinion)
        return opinions
