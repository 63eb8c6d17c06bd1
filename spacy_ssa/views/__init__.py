"""Graphs and reports, drawn from core values."""
