"""PERIN (Samuel et al., 2022): all of a sentence's opinions at once, from queries."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from torch import Tensor, nn

from spacy_ssa.core.indexed import TokenOpinion, TokenSentence
from spacy_ssa.nn.parser import Family, Labels, Parser, token_mask
from spacy_ssa.parsers.perin.graph_heads import LabeledEdgeHead, NodeCentricHead
from spacy_ssa.parsers.perin.head import LEAST_PRESENCE, Head
from spacy_ssa.parsers.perin.opinion_tuple import OpinionTupleHead
from spacy_ssa.parsers.perin.queries import Context, Queries, QueryMaker
from spacy_ssa.parsers.perin.settings import HeadSettings
from spacy_ssa.parsers.perin.vote import VoteHead

HEADS: dict[str, type[Head]] = {
    "vote": VoteHead,
    "opinion_tuple": OpinionTupleHead,
    "node_centric": NodeCentricHead,
    "labeled_edge": LabeledEdgeHead,
}


class PerinParser(Parser):
    def __init__(self, context: Context | None, queries: QueryMaker, head: Head) -> None:
        super().__init__()
        self.context, self.queries, self.head = context, queries, head
        self.labels = head.labels

    def loss(self, vectors: Tensor, gold: Sequence[TokenSentence]) -> Tensor:
        ordered = [replace(s, opinions=tuple(sorted(s.opinions, key=repr))) for s in gold]
        return self.head.loss(self._ask(vectors, gold), ordered)

    def parse(
        self, vectors: Tensor, sentences: Sequence[TokenSentence]
    ) -> list[list[TokenOpinion]]:
        return [
            suppress_overlaps(found) for found in self.head.parse(self._ask(vectors, sentences))
        ]

    def evidence(
        self, vectors: Tensor, sentences: Sequence[TokenSentence]
    ) -> tuple[Tensor, Tensor]:
        return self.head.evidence(self._ask(vectors, sentences))

    def _ask(self, vectors: Tensor, sentences: Sequence[TokenSentence]) -> Queries:
        is_token = token_mask(sentences, vectors.device)
        tokens = vectors if self.context is None else self.context(vectors, is_token)
        queries: Queries = self.queries(tokens, is_token)
        return queries


@dataclass(frozen=True, slots=True, kw_only=True)
class PerinFamily(Family, HeadSettings):
    """See docs/perin.md."""

    head: Literal["vote", "opinion_tuple", "node_centric", "labeled_edge"] = "vote"
    lstm: int = 128
    dropout: float = 0.1
    queries_per_token: int | None = None
    n_layers: int = 0
    n_heads: int = 8
    layer_dropout: float = 0.25
    attention_dropout: float = 0.1

    def build(self, width: int, labels: Labels) -> Parser:
        context = Context(width, self.lstm, dropout=self.dropout) if self.lstm else None
        width = 2 * self.lstm or width
        head = HEADS[self.head](width, labels, self)
        layers = [self._layer(width) for _ in range(self.n_layers)]
        per_token = self.queries_per_token or head.queries_per_token
        return PerinParser(context, QueryMaker(width, per_token, layers), head)

    def _layer(self, width: int) -> nn.Module:
        layer = nn.TransformerEncoderLayer(
            width, self.n_heads, 4 * width, self.layer_dropout, batch_first=True, norm_first=True
        )
        layer.self_attn.dropout = self.attention_dropout
        return layer


def suppress_overlaps(opinions: Sequence[TokenOpinion]) -> list[TokenOpinion]:
    """Of opinions that overlap in both expression and target, keep the one that scores best."""
    kept: list[TokenOpinion] = []
    for opinion in sorted(opinions, key=lambda o: -(o.score or 0)):
        if (opinion.score or 0) >= LEAST_PRESENCE / 2 and not any(
            _overlaps(opinion, o) for o in kept
        ):
            kept.append(opinion)
    return kept


def _overlaps(one: TokenOpinion, other: TokenOpinion) -> bool:
    """Two holders of one opinion do not count, nor does an opposite opinion nested in another."""
    if one.polarity != other.polarity and one.expression != other.expression:
        return False
    pairs = (one.expression, other.expression), (one.target, other.target)
    same_holder = not (one.holder and other.holder and set(one.holder).isdisjoint(other.holder))
    return same_holder and all(a == b or not set(a).isdisjoint(b) for a, b in pairs)
