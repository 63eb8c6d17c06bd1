"""The two pipe factories. Every `Language()` imports this module, so it imports little."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

from spacy_ssa.doc.span_group import DEFAULT_KEY
from spacy_ssa.model.bundle_names import AUTO, for_pipe

from spacy_ssa.doc import extensions  # noqa: F401  isort: skip

FACTORIES = {"pointer": "structured_sentiment", "perin": "structured_sentiment_perin"}
ENCODER = "intfloat/e5-small-v2"

_SHOWN = ("nsf1", "holder_f1", "target_f1", "expression_f1", "targeted_f1", "uf1", "lf1")


def _register(family: str, parser: str) -> Callable:
    def make_pipe(
        nlp: Language,
        name: str,
        model: Model,
        pretrained: str | None,
        threshold: float | None,
        spans_key: str,
        scorer: Callable | None,
    ) -> Any:
        from spacy_ssa.model.network import Network
        from spacy_ssa.pipeline.pipe import StructuredSentiment

        encoder, lang = Network(model).transformer, nlp.lang or "xx"
        # Release 0.1.0 gave these the English model, so a copy of an encoder is of that one's.
        if lang == "xx" and encoder is not None and encoder.settings.name != ENCODER:
            lang = "en"
        return StructuredSentiment(
            nlp,
            model,
            name,
            pretrained=pretrained and for_pipe(pretrained, family, lang),
            threshold=threshold,
            spans_key=spans_key,
            scorer=scorer,
        )

    model = {
        "@architectures": "spacy_ssa.OpinionParser.v1",
        "tok2vec": {"@architectures": "spacy_ssa.TransformerEncoder.v1", "name": ENCODER},
        "parser": {"@misc": parser},
    }
    return Language.factory(
        FACTORIES[family],
        assigns=["doc.spans", "doc._.opinions"],
        default_config={
            "model": model,
            "pretrained": AUTO,
            "threshold": None,
            "spans_key": DEFAULT_KEY,
            "scorer": {"@scorers": "spacy_ssa.Scorer.v1"},
        },
        default_score_weights={"sf1": 1.0, **dict.fromkeys(_SHOWN, 0.0)},
        func=make_pipe,
    )


make_pointer_pipe = _register("pointer", "spacy_ssa.PointerParser.v1")
make_perin_pipe = _register("perin", "spacy_ssa.PerinParser.v1")
