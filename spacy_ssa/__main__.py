"""`python -m spacy_ssa` is `spacy-ssa`."""

from spacy_ssa.cli.main import main

if __name__ == "__main__":
    main()
