"""Opinions on a spaCy Doc."""
