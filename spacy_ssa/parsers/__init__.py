"""The parser families: networks, losses and search."""
