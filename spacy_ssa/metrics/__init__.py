"""Scores of predicted opinions, and significance tests."""
