"""Torch layers that both parser families use."""
