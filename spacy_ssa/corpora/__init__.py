"""Fetching public corpora, and checking annotated data."""

from spacy_ssa.corpora.catalogue import CORPORA, language_of

__all__ = ["CORPORA", "language_of"]
