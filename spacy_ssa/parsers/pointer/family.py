"""The pointer parser's settings."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.indexed import TokenOpinion, TokenSentence
from spacy_ssa.graphs.dependency import Arc, check_encoding, encode, join_arcs, relations
from spacy_ssa.nn.parser import Family, Labels
from spacy_ssa.parsers.pointer.context import Context, ResidualContext
from spacy_ssa.parsers.pointer.decoder import Decoder
from spacy_ssa.parsers.pointer.distances import DistanceFeatures
from spacy_ssa.parsers.pointer.parser import PointerParser
from spacy_ssa.parsers.pointer.search import BeamSearch, GreedySearch, Search
from spacy_ssa.parsers.pointer.tagger import N_LANDMARKS, Tagger

_SIZES = (
    "lstm_width",
    "lstm_layers",
    "decoder_input_width",
    "decoder_width",
    "arc_width",
    "label_width",
    "beam_size",
    "max_heads",
)


@dataclass(frozen=True, kw_only=True)
class PointerFamily(Family):
    """The defaults suit a small fine-tuned encoder on a CPU. docs/pointer.md explains them."""

    encoding: str = "head_first"
    inside_labels: bool = True
    repeated_labels: bool = False
    lstm_width: int = 128
    lstm_layers: int = 1
    decoder_input_width: int = 64
    decoder_width: int = 64
    arc_width: int = 128
    label_width: int = 48
    dropout: float = 0.1
    co_parent: bool = True
    residual: bool = True
    max_distance: int = 12
    mask_illegal: bool = True
    tagger_influence: float = 1.0
    beam_size: int = 1
    max_heads: int = 12
    move_penalty: float = 0.7
    mend: bool = True
    doubt: float = 1.0

    def __post_init__(self) -> None:
        check_encoding(self.encoding)
        for name in _SIZES:
            self._require(name, getattr(self, name) >= 1, "1 or more")
        for name in ("max_distance", "tagger_influence", "move_penalty", "doubt"):
            self._require(name, getattr(self, name) >= 0, "0 or more")
        self._require("dropout", 0 <= self.dropout < 1, "at least 0 and less than 1")
        self._require(
            "mend", self.inside_labels or not self.mend, "false, or inside_labels to true"
        )

    def gold_arcs(self, sentence: TokenSentence) -> list[Arc]:
        """The joined arcs that the parser learns: those of labelled roles, less self-loops."""
        arcs = [
            arc
            for arc in encode(sentence, self.encoding, inside_labels=self.inside_labels)
            if arc.head != arc.dependent and relations(arc.label)[0].role in sentence.roles
        ]
        return join_arcs(arcs if self.repeated_labels else set(arcs))

    def find_labels(self, gold: Iterable[TokenSentence]) -> Labels:
        sentences = list(gold)
        arcs = {arc.label for sentence in sentences for arc in self.gold_arcs(sentence)}
        # A partial label has no arcs, but will be given an expression with its polarity.
        for polarity in {o.polarity for s in sentences for o in s.opinions if not o.expression}:
            whole = TokenSentence(2, (TokenOpinion(expression=(0, 1), polarity=polarity),))
            arcs.update(arc.label for arc in replace(self, encoding="head_first").gold_arcs(whole))
        return replace(super().find_labels(sentences), arcs=tuple(sorted(arcs)))

    def build(self, width: int, labels: Labels) -> PointerParser:
        context = ResidualContext if self.residual else Context
        decoder = Decoder(
            2 * self.lstm_width,
            max(len(labels.arcs), 1),
            input_width=self.decoder_input_width,
            hidden=self.decoder_width,
            arc_width=self.arc_width,
            label_width=self.label_width,
            dropout=self.dropout,
            co_parent=self.co_parent,
            residual=self.residual,
            mask_illegal=self.mask_illegal,
            layout=self._layout(),
        )
        return PointerParser(
            labels,
            context=context(width, self.lstm_width, self.lstm_layers, dropout=self.dropout),
            tagger=Tagger(2 * self.lstm_width, labels, influence=self.tagger_influence),
            decoder=decoder,
            search=self._search(),
            gold_arcs=self.gold_arcs,
            mends=self.mend,
            doubt=self.doubt,
        )

    def _layout(self) -> DistanceFeatures | None:
        if not self.max_distance:
            return None
        return DistanceFeatures(
            max_distance=self.max_distance,
            n_landmarks=N_LANDMARKS,
            arc_width=self.arc_width,
            label_width=self.label_width,
        )

    def _search(self) -> Search:
        if self.beam_size == 1:
            return GreedySearch(max_heads=self.max_heads, move_penalty=self.move_penalty)
        return BeamSearch(
            max_heads=self.max_heads, move_penalty=self.move_penalty, size=self.beam_size
        )

    def _require(self, name: str, holds: bool, fix: str) -> None:
        if not holds:
            raise SsaError(
                f"The pointer parser's {name} is {getattr(self, name)}. Set it to {fix}."
            )
