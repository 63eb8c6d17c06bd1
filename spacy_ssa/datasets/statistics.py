"""What a split holds, and how much of it each encoding can express."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from spacy_ssa.core.indexed import TokenOpinion, TokenSentence, to_indices
from spacy_ssa.core.opinion import ROLES, Role
from spacy_ssa.core.record import Record
from spacy_ssa.graphs.anchored import LabeledEdge, NodeCentric
from spacy_ssa.graphs.dependency import ENCODINGS, decode, encode, join_arcs
from spacy_ssa.metrics.overlap import graph_tally
from spacy_ssa.metrics.pairing import Pair
from spacy_ssa.metrics.scored_tokens import scoring_tokens
from spacy_ssa.metrics.scores import PRF


@dataclass(frozen=True, slots=True, kw_only=True)
class Statistics:
    """The figures of one split.

    partial_records: Those whose labels have no expression.
    phrases: For each role, the opinions that have it.
    nested: For each role, the opinions whose phrase lies inside a longer one of any role.
    transitions_per_token: The pointer parser's, head-first: a MOVE a token, an ATTACH-TO an arc.
    best_sf1: SF1 of the gold after encoding and decoding it. "syntax" needs a parse of each record.
    """

    records: int
    records_without_opinion: int
    partial_records: int
    tokens: int
    opinions: int
    phrases: dict[Role, int]
    nested: dict[Role, int]
    polarities: dict[str, int]
    intensities: dict[str, int]
    transitions_per_token: float
    best_sf1: dict[str, float]


def describe(sentences: Sequence[Record]) -> Statistics:
    opinions = [opinion for sentence in sentences for opinion in sentence.opinions]
    graphs = [_indexed(sentence) for sentence in sentences]
    n_tokens = sum(graph.n_tokens for graph in graphs)
    whole = [pair for pair in zip(sentences, graphs, strict=True) if not pair[0].is_partial]
    n_arcs = sum(len(join_arcs(encode(graph, "head_first"))) for _, graph in whole)
    round_trips = dict(_ROUND_TRIPS) if whole else {}
    if any(graph.heads is None for _, graph in whole):
        del round_trips["syntax"]
    return Statistics(
        records=len(sentences),
        records_without_opinion=sum(not sentence.opinions for sentence in sentences),
        partial_records=len(sentences) - len(whole),
        tokens=n_tokens,
        opinions=len(opinions),
        phrases={role: sum(bool(o.phrase(role)) for o in opinions) for role in ROLES},
        nested={role: sum(_n_nested(graph, role) for graph in graphs) for role in ROLES},
        polarities=_spread(opinion.polarity for opinion in opinions),
        intensities=_spread(opinion.intensity for opinion in opinions if opinion.intensity),
        transitions_per_token=(n_tokens + n_arcs) / (n_tokens or 1),
        best_sf1={
            name: PRF.from_tallies(
                graph_tally(Pair(sentence, (), graph.opinions, tuple(round_trip(graph))))
                for sentence, graph in whole
                if graph.opinions
            ).f1
            for name, round_trip in round_trips.items()
        },
    )


def _through_arcs(encoding: str, graph: TokenSentence) -> list[TokenOpinion]:
    return decode(join_arcs(encode(graph, encoding)))


_ROUND_TRIPS: dict[str, Callable[[TokenSentence], Iterable[TokenOpinion]]] = {
    **{encoding: partial(_through_arcs, encoding) for encoding in ENCODINGS},
    "node_centric": lambda graph: NodeCentric.decode(NodeCentric.encode(graph.opinions)),
    "labeled_edge": lambda graph: LabeledEdge.decode(LabeledEdge.encode(graph.opinions)),
    "opinion_tuple": lambda graph: dict.fromkeys(o for o in graph.opinions if o.expression),
}


def _indexed(sentence: Record) -> TokenSentence:
    tokens = scoring_tokens(sentence) if sentence.tokens is None else sentence.tokens
    analyses = sentence.analyses or ()
    has_syntax = any(analysis.relation for analysis in analyses)
    return TokenSentence(
        len(tokens),
        tuple(to_indices(opinion, tokens) for opinion in sentence.opinions),
        heads=tuple(analysis.head for analysis in analyses) if has_syntax else None,
        relations=tuple(analysis.relation for analysis in analyses) if has_syntax else None,
    )


def _n_nested(graph: TokenSentence, role: Role) -> int:
    others = {frozenset(opinion.phrase(other)) for opinion in graph.opinions for other in ROLES}
    phrases = (frozenset(o.phrase(role)) for o in graph.opinions if o.phrase(role))
    return sum(any(phrase < other for other in others) for phrase in phrases)


def _spread(labels: Iterable[str]) -> dict[str, int]:
    return dict(Counter(labels).most_common())
