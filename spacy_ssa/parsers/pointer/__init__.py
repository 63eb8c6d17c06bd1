"""The pointer-network transition parser."""
