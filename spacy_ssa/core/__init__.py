"""Opinions and sentences as plain values, their offset arithmetic, and errors."""
