"""Tables of text cells, from and to the files that people keep them in."""
