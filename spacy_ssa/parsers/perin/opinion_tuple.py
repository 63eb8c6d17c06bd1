"""The opinion-tuple head: one query is one whole opinion."""

from collections.abc import Sequence

from torch import Tensor

from spacy_ssa.core.indexed import TokenOpinion, TokenSentence
from spacy_ssa.core.opinion import Role
from spacy_ssa.parsers.perin.head import GoldQuery, Head, QueryOutputs, anchored, certainty, chosen
from spacy_ssa.parsers.perin.matching import match
from spacy_ssa.parsers.perin.queries import Queries

MASKS: tuple[Role, ...] = ("expression", "target", "holder")


class OpinionTupleHead(Head):
    n_masks = len(MASKS)
    queries_per_token = 1

    def loss(self, queries: Queries, gold: Sequence[TokenSentence]) -> Tensor:
        gold_queries = [self.gold_queries(sentence) for sentence in gold]
        matchings = zip(gold_queries, match(self, queries, gold_queries), strict=True)
        taught = [{query: own[place] for place, query in m.items()} for own, m in matchings]
        return self.query_loss(queries, taught)

    def parse(self, queries: Queries) -> list[list[TokenOpinion]]:
        return [self.decode(outputs) for outputs in self.predict(queries)[0]]

    def gold_queries(self, sentence: TokenSentence) -> list[GoldQuery]:
        return [
            GoldQuery(
                self.label_of(opinion.polarity),
                tuple(opinion.phrase(role) if role in sentence.roles else None for role in MASKS),
                opinion.intensity,
            )
            for opinion in sentence.opinions
        ]

    def decode(self, outputs: QueryOutputs) -> list[TokenOpinion]:
        opinions = []
        rows = zip(outputs.labels, outputs.intensities, outputs.masks, strict=True)
        for labels, intensities, (expressions, targets, holders) in rows:
            label, target, holder = int(labels[1:].argmax()), chosen(targets), chosen(holders)
            sureness = certainty(targets, target), certainty(holders, holder)
            opinion = TokenOpinion(
                holder=holder,
                target=target,
                expression=anchored(expressions),
                polarity=self.labels.polarities[label],
                intensity=self.intensity_of(intensities),
                score=self.rate(labels[1 + label], *sureness),
            )
            opinions.append(opinion)
        return opinions
