"""Saved results of extraction: a row for each opinion, or a record for each text."""
