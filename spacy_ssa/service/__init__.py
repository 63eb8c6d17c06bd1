"""The HTTP service of `spacy-ssa serve`."""
