"""Finding the user's terms in an opinion's words, by lemma."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from spacy_ssa.analysis.things import head_of, stems, thing_of
from spacy_ssa.core.errors import SsaError

_LONGEST_TERM = 8


class Terms:
    """Each category's terms. A category's name is one of them, unless another lists it."""

    def __init__(self, terms: Mapping[str, Sequence[str]], lang: str) -> None:
        self._lang = lang
        self._nouns: defaultdict[str, list[str]] = defaultdict(list)
        self._stems: defaultdict[str, list[str]] = defaultdict(list)
        for keys, key_of in ((self._nouns, self._noun_key), (self._stems, self._stem_key)):
            for category, words in terms.items():
                for key in set(map(key_of, words)):
                    keys[key].append(category)
            for category in terms:
                keys.setdefault(key_of(category), [category])

    @classmethod
    def of_things(cls, things: Iterable[str], lang: str) -> "Terms":
        things = list(things)
        for thing in things or [""]:
            if not isinstance(thing, str) or not thing_of(thing, lang).lemmas:
                raise SsaError(f'{thing!r} names no thing. Give a word such as "battery".')
        return cls(dict.fromkeys(things, ()), lang)

    def mention(self, target: str, expression: str) -> bool:
        """Whether any term stands anywhere in the opinion."""
        lemmas = thing_of(target, self._lang).lemmas
        return bool(next(_found(self._nouns, lemmas), None) or self._in_expression(expression))

    def categories(self, target: str, expression: str) -> list[str]:
        """Those of the target's head noun, and of every term in the expression.

        "View from the room" is on the view. Only a head that is in no category defers to the rest.
        """
        lemmas = thing_of(target, self._lang).lemmas
        found = (own for part in (head_of(lemmas), lemmas) for own in _found(self._nouns, part))
        return list(dict.fromkeys([*next(found, ()), *self._in_expression(expression)]))

    def _in_expression(self, expression: str) -> list[str]:
        return [name for own in _found(self._stems, stems(expression, self._lang)) for name in own]

    def _noun_key(self, term: str) -> str:
        return thing_of(term, self._lang).key

    def _stem_key(self, term: str) -> str:
        return "".join(stems(thing_of(term, self._lang).name, self._lang))


def _found(keys: Mapping[str, list[str]], lemmas: Sequence[str]) -> Iterator[list[str]]:
    """The longest term first, and from the right, where an English phrase has its head."""
    for length in range(min(len(lemmas), _LONGEST_TERM), 0, -1):
        for start in range(len(lemmas) - length, -1, -1):
            if categories := keys.get("".join(lemmas[start : start + length])):
                yield categories
