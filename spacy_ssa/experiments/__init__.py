"""Grids of training runs on the public corpora, and their table."""
