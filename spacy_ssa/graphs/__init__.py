"""Opinions as dependency graphs and anchored graphs, in pure encode and decode pairs."""
