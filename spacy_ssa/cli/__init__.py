"""The spacy-ssa command line: arguments and printing only."""
