"""Noticing texts that are not in the model's language, on which its opinions mean little."""

from collections.abc import Iterable

import simplemma

from spacy_ssa.core.record import Result

_N_CHARACTERS = 400
_MIN_LETTERS = 20  # Fewer say too little.
_MIN_KNOWN_WORDS = 0.6


def foreign_texts(results: Iterable[Result], lang: str) -> list[tuple[str, bool]]:
    """The id of each text that is long enough to tell, and whether its words are unknown."""
    starts = ((result.id, result.text[:_N_CHARACTERS]) for result in results)
    try:
        return [
            (id, simplemma.in_target_language(text, lang, low_memory=True) < _MIN_KNOWN_WORDS)
            for id, text in starts
            if sum(map(str.isalpha, text)) >= _MIN_LETTERS
        ]
    except ValueError:  # A multilingual model, or a language that has no dictionary.
        return []
