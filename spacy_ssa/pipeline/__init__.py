"""Everything that touches spaCy or Thinc."""
