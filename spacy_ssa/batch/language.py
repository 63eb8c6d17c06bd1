"""Noticing texts that are not in the model's language, on which its opinions mean little."""

from itertools import islice

import simplemma

from spacy_ssa.batch.source import Source

_N_TEXTS = 200
_N_CHARACTERS = 400
_MIN_LETTERS = 20  # Fewer say too little.
_MIN_KNOWN_WORDS = 0.6
_MIN_FOREIGN_TEXTS = 0.2


def language_warning(source: Source, lang: str) -> str | None:
    """Look up the words of texts from all over the input in the language's dictionary."""
    spread = islice(source.rows(), 0, None, max(1, source.n_rows // _N_TEXTS))
    starts = ((row.id, row.text[:_N_CHARACTERS]) for row in spread)
    texts = [(id, text) for id, text in starts if sum(map(str.isalpha, text)) >= _MIN_LETTERS]
    try:
        foreign = [
            id
            for id, text in texts
            if simplemma.in_target_language(text, lang, low_memory=True) < _MIN_KNOWN_WORDS
        ]
    except ValueError:  # A multilingual model, or a language that has no dictionary.
        return None
    if not foreign or len(foreign) < _MIN_FOREIGN_TEXTS * len(texts):
        return None
    return (
        f"{source.name}: about {len(foreign) / len(texts):.0%} of the texts, such as id "
        f'{foreign[0]}, do not seem to be in the model\'s language ("{lang}"), so their opinions '
        "will be unreliable. Leave them out, or give --model one trained on their language."
    )
