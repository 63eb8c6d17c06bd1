"""Structured sentiment analysis for spaCy."""

import sys
from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use: spaCy imports this package for every `Language()`.
_EXPORTS = {
    "about": "spacy_ssa.doc.about",
    "render": "spacy_ssa.doc.render",
    "serve": "spacy_ssa.doc.render",
    "arrow_opinions": "spacy_ssa.batch.arrow",
    "spark_opinions": "spacy_ssa.batch.spark",
    "SsaError": "spacy_ssa.core.errors",
}
__all__ = list(_EXPORTS)

# For docs that are read from a file before any `Language` has imported our factories.
if "spacy.tokens" in sys.modules:
    import_module("spacy_ssa.doc.extensions")


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_EXPORTS[name]), name)
