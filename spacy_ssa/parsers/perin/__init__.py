"""PERIN and its four heads."""
