"""Readers and writers, in a folder for each kind of file. The modules here serve several."""
