"""The two pipe factories. Every `Language()` imports this module, so it imports little."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from thinc.api import Model

from spacy_ssa.doc.span_group import DEFAULT_KEY

from spacy_ssa.doc import extensions  # noqa: F401  isort: skip

FACTORIES = {"pointer": "structured_sentiment", "perin": "structured_sentiment_perin"}
ENCODER = "intfloat/e5-small-v2"

_SHOWN = ("nsf1", "holder_f1", "target_f1", "expression_f1", "targeted_f1", "uf1", "lf1")


def _make_pipe(
    nlp: Language,
    name: str,
    model: Model,
    pretrained: str | None,
    threshold: float | None,
    spans_key: str,
    scorer: Callable | None,
) -> Any:
    from spacy_ssa.pipeline.pipe import StructuredSentiment

    return StructuredSentiment(
        nlp,
        model,
        name,
        pretrained=pretrained,
        threshold=threshold,
        spans_key=spans_key,
        scorer=scorer,
    )


def _register(family: str, parser: str) -> Callable:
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
            "pretrained": f"en_{family}",
            "threshold": None,
            "spans_key": DEFAULT_KEY,
            "scorer": {"@scorers": "spacy_ssa.Scorer.v1"},
        },
        default_score_weights={"sf1": 1.0, **dict.fromkeys(_SHOWN, 0.0)},
        func=_make_pipe,
    )


make_pointer_pipe = _register("pointer", "spacy_ssa.PointerParser.v1")
make_perin_pipe = _register("perin", "spacy_ssa.PerinParser.v1")
