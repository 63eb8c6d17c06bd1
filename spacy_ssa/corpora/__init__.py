"""Fetching and checking annotated data."""
