"""The formats in which corpora are published."""
