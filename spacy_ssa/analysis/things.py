"""Which targets name the same thing, and which of the user's categories a thing falls in."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import simplemma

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
    "nb": "en ei et den det de denne dette disse min mitt mine vår vårt våre hans hennes deres",
}
_PRONOUNS = {
    "en": "it they them he him she you i me we us one ones thing things everything something "
    "anything nothing which what who here there itself",
    "ca": "ho això allò ell ella ells elles tot res",
    "de": "es er sie alles man",
    "es": "lo le les esto eso él ella ellos ellas todo nada",
    "fr": "il elle ils elles c ça cela tout",
    "nb": "han hun ham henne dem alt",
}
_PLURAL_ENDINGS = ("s", "men", "children", "feet", "teeth", "mice")
# "+" and "#" tell C++ from C#; the range is the vowel signs of Indian scripts and Thai.
_WORD = re.compile(r"[\w\u0900-\u0963\u0966-\u0e4e]+[+#]*")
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
        (matches[0][0].lower() in determiners and name[matches[0].end() :][:1] not in ("-", "/"))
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
    try:
        return simplemma.lemmatize(word, lang=lang).lower().replace("-", "")
    except ValueError:  # simplemma has no dictionary for this language
        return word


class Categories:
    """Sorts things by the longest of the categories' terms that their name holds."""

    def __init__(self, terms: Mapping[str, Sequence[str]], lang: str) -> None:
        self._by_key: defaultdict[str, list[str]] = defaultdict(list)
        for category, words in terms.items():
            for key in {thing_of(word, lang).key for word in words}:
                self._by_key[key].append(category)
        for category in terms:
            self._by_key.setdefault(thing_of(category, lang).key, [category])

    def of(self, thing: Thing) -> Sequence[str]:
        lemmas = thing.lemmas
        for length in range(len(lemmas), 0, -1):
            # From the right, where an English phrase has its head: "pool staff" are staff.
            for start in range(len(lemmas) - length, -1, -1):
                if found := self._by_key.get("".join(lemmas[start : start + length])):
                    return found
        return ()
