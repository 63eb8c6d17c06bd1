"""Telling a text's language."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import simplemma

_N_CHARACTERS = 400
_N_SAMPLED = 200
_SURE = 0.5
# Those that people are likely to bring. Each rare one would only take short texts from these.
_LANGUAGES = """af am ar az bg bn ca cs da de el en es et eu fa fi fr gu he hi hr hu hy id is it ja
    kn ko ky lt lv mk ml mr ms ne nl no pl pt ro ru si sk sl sq sr sv ta te th tl tr uk ur vi zh"""
_SPACYS = {"no": "nb"}


def language_of(text: str) -> str:
    """spaCy's code for it, or "" if the text is too short or too odd to tell."""
    start = text[:_N_CHARACTERS]
    lang, chance = _identifier().classify(start)
    # By its letters alone, "Much better!" is German.
    if chance <= _SURE or (lang != "en" and start.isascii() and _is_all_english(start)):
        return ""
    return str(_SPACYS.get(lang, lang))


def main_language(texts: Sequence[str]) -> str:
    """The commonest one, or English if no text tells."""
    sample = texts[:: len(texts) // _N_SAMPLED + 1]
    counts = Counter(filter(None, map(language_of, sample)))
    return max(counts, key=counts.__getitem__, default="en")


def likeliest(text: str, counts: Mapping[str, int]) -> str:
    """Of the languages of a file, given how many of its texts have each."""
    if len(counts) == 1:
        return next(iter(counts))
    ranked = _identifier().rank(text[:_N_CHARACTERS])
    chances = {_SPACYS.get(lang, lang): chance for lang, chance in ranked}
    return max(counts, key=lambda lang: counts[lang] * chances.get(lang, 0))


def _is_all_english(text: str) -> bool:
    return simplemma.in_target_language(text, "en") == 1


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_LANGUAGES.split())
    return identifier
