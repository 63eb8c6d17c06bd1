"""The opinions on a thing that the user names."""

from collections.abc import Iterable

from spacy.tokens import Doc, Span

from spacy_ssa.analysis.terms import Terms
from spacy_ssa.core.errors import SsaError
from spacy_ssa.doc.extensions import DocOpinion, register
from spacy_ssa.doc.span_group import DEFAULT_KEY


def about(
    doc: Doc | Span, thing: str | Iterable[str], *, spans_key: str = DEFAULT_KEY
) -> tuple[DocOpinion, ...]:
    """The opinions on `thing`, or on any of several: "battery" finds "the batteries' life" too."""
    if not isinstance(doc, Doc | Span):
        raise SsaError(f"A {type(doc).__name__} is not a doc. Write about(nlp(text), thing).")
    register(spans_key)
    opinions: tuple[DocOpinion, ...] | None = doc._.get(spans_key)
    if opinions is None:
        raise SsaError(
            f'The doc has no opinions under "{spans_key}". Run it through a pipeline with '
            'nlp.add_pipe("structured_sentiment").'
        )
    terms = Terms.of_things([thing] if isinstance(thing, str) else thing, doc.vocab.lang or "en")
    return tuple(o for o in opinions if terms.mention(str(o.target or ""), str(o.expression or "")))
