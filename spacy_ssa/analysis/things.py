"""Which targets name the same thing."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import simplemma
from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY

from spacy_ssa.core.tokens import UNSPACED

_DETERMINERS = {
    "en": "the a an this that these those my our your his her its their all both some any each "
    "every such",
    "ca": "el la els les l un una uns unes aquest aquesta aquests aquestes meu meva meus meves "
    "nostre nostra nostres seu seva seus seves",
    "de": "der die das den dem des ein eine einen einem dieser diese dieses mein meine unser "
    "unsere ihr ihre",
    "es": "el la los las un una unos unas este esta estos estas ese esa mi mis su sus nuestro "
    "nuestra nuestros nuestras",
    "fr": "le la les l un une des ce cet cette ces mon ma mes notre nos son sa ses leur leurs",
    "it": "il lo la i gli le l un uno una questo questa questi queste mio mia nostro nostra",
    "nl": "de het een deze dit die dat mijn ons onze hun",
    "pt": "o a os as um uma este esta esse essa meu minha nosso nossa",
    "nb": "en ei et den det de denne dette disse min mitt mine vår vårt våre hans hennes deres",
}
_PRONOUNS = {
    "en": "it they them he him she you i me we us one ones thing things everything something "
    "anything nothing which what who here there itself",
    "ca": "ho això allò ell ella ells elles tot res",
    "de": "es er sie alles man",
    "es": "lo le les esto eso él ella ellos ellas todo nada",
    "fr": "il elle ils elles c ça cela tout",
    "it": "esso ciò tutto",
    "nl": "ze zij hij alles",
    "pt": "ele ela eles elas isso isto tudo",
    "nb": "han hun ham henne dem alt",
}
_PREPOSITIONS = {"of", "from", "in", "at", "on", "for", "with", "to", "by", "near", "over"}
_PLURAL_ENDINGS = ("s", "men", "children", "feet", "teeth", "mice")
# "+" and "#" tell C++ from C#; the range is the vowel signs of Indian scripts and Thai.
_WORD = re.compile(
    rf"[{UNSPACED}]|\d+(?:[.,]\d+)+|(?:[^\W{UNSPACED}]|[\u0900-\u0963\u0966-\u0e4e])+[+#]*"
)
# What makes the determiner before it a part of a name.
_COMPOUND = re.compile(
    r"[-/]|\s+(inclusive|you can|in one|day|wheel|terrain|rounder)\b", re.IGNORECASE
)
_CLITIC = re.compile(r"(?<=\w) ?['’](?:s|re|ve|ll|d)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Thing:
    """A target without its determiners. One with no `lemmas` names nothing, as "it" does."""

    name: str
    lemmas: tuple[str, ...]

    @property
    def key(self) -> str:
        """Equal for "Check-in", "check in" and "checkins"."""
        return "".join(self.lemmas)


@lru_cache(maxsize=20_000)
def thing_of(target: str, lang: str) -> Thing:
    name = unicodedata.normalize("NFC", target)
    if lang == "en":
        matches = list(_WORD.finditer(_CLITIC.sub(lambda found: " " * len(found[0]), name)))
    else:
        matches = list(_WORD.finditer(name))
    if not matches:
        return Thing(name, (name,) if name else ())
    determiners = _DETERMINERS.get(lang, "").split()
    has_determiner = False
    while matches and (
        (matches[0][0].lower() in determiners and not _COMPOUND.match(name, matches[0].end()))
        or (has_determiner and matches[0][0].lower() == "of")
    ):
        has_determiner = True
        del matches[0]
    words = [match[0] for match in matches]
    is_acronym = words in (["IT"], ["US"], ["WHO"]) and has_determiner
    if not is_acronym and all(w.lower() in _PRONOUNS.get(lang, "").split() for w in words):
        return Thing(name, ())
    start = matches[0].start() if has_determiner else 0
    return Thing(name[start:].rstrip(".,;:!? "), tuple(_lemma(word, lang) for word in words))


def _lemma(word: str, lang: str) -> str:
    word = word.lower()
    if lang == "en":
        if not word.endswith(_PLURAL_ENDINGS):  # Parking is not the park, nor a lighter a light.
            return word
        if word == "lenses":  # The dictionary takes it for the plural of "lense".
            return "lens"
        if len(word) > 2 and word.endswith("s") and not simplemma.is_known(word, lang="en"):
            return word[:-1]
    return _dictionary_form(word, lang)


def _dictionary_form(word: str, lang: str) -> str:
    try:
        return simplemma.lemmatize(word, lang=lang).lower().replace("-", "")
    except ValueError:  # simplemma has no dictionary for this language
        return word


def forms_of(words: Iterable[str], lang: str, limit: int) -> dict[str, str]:
    """The lemma of each of these words, and of every other form that those lemmas have."""
    forms = {word: _dictionary_form(word, lang) for word in words if word.isalpha()}
    lemmas = set(forms.values())
    with suppress(ValueError):
        for form, lemma in DEFAULT_DICTIONARY_FACTORY.get_dictionary(lang).items():
            if lemma.lower() in lemmas and form.isalpha():
                forms.setdefault(form.lower(), lemma.lower())
    # A search takes off a final "s" by itself.
    needed = (
        (form, lemma)
        for form, lemma in forms.items()
        if re.sub(r"(?<=..[^s])s$", "", form) != lemma
    )
    return dict(islice(needed, limit))


def head_of(lemmas: Sequence[str]) -> Sequence[str]:
    """The words before the first preposition, among which an English phrase has its head."""
    places = (place for place, lemma in enumerate(lemmas[1:-1], 1) if lemma in _PREPOSITIONS)
    return lemmas[: next(places, None)]


@lru_cache(maxsize=20_000)
def stems(words: str, lang: str) -> tuple[str, ...]:
    """Lemmas of every part of speech, so that "crashing" and "crashes" are alike."""
    text = unicodedata.normalize("NFC", words).lower()
    return tuple(_dictionary_form(word, lang) for word in _WORD.findall(_CLITIC.sub(" ", text)))
