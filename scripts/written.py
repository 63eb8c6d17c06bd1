"""The corpus in assets/written. docs/annotation-guide.md describes its format."""

import re
from collections.abc import Iterator
from pathlib import Path

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.offsets import Fragment, Offsets, normalize
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Record
from spacy_ssa.core.tokens import UNSPACED

_POLARITIES = {"+": "Positive", "-": "Negative", "0": "Neutral"}
_LETTER = rf"[^\W_{UNSPACED}]"
_FIELD = re.compile(r"(\+\+?|--?|0)\|([^|]+)\|([^|]*)\|([^|]*)")


def read_written(file: Path) -> Iterator[Record]:
    """A file that marks no opinion as strong does not label intensity."""
    content = file.read_text("utf-8")
    has_intensity = bool(re.search(r"\t(\+\+|--)\|", content))
    for number, line in enumerate(content.splitlines(), 1):
        text, *fields = line.split("\t")
        try:
            opinions = tuple(_opinion(text, field, has_intensity) for field in fields)
        except SsaError as error:
            raise SsaError(f"{file}, line {number}: {error}") from None
        yield Record(id=f"{file.stem}-{number}", text=text, opinions=opinions)


def places(phrase: str, text: str) -> list[Fragment]:
    """Where a phrase stands as whole words. In Chinese and Japanese, each character is one."""
    before = f"(?<!{_LETTER})" * bool(re.match(_LETTER, phrase[0]))
    after = f"(?!{_LETTER})" * bool(re.match(_LETTER, phrase[-1]))
    return [match.span() for match in re.finditer(before + re.escape(phrase) + after, text)]


def _opinion(text: str, field: str, has_intensity: bool) -> Opinion:
    if not (match := _FIELD.fullmatch(field)):
        raise SsaError(f'"{field}" is not polarity|expression|target|holder.')
    sign, expression, target, holder = match.groups()
    own = _locate(expression, text, ((0, 0),))
    return Opinion(
        expression=own,
        target=_locate(target, text, own),
        holder=_locate(holder, text, own),
        polarity=_POLARITIES[sign[0]],
        intensity=("Standard", "Strong")[len(sign) - 1] if has_intensity else None,
    )


def _locate(phrase: str, text: str, near: Offsets) -> Offsets:
    """Of a repeated phrase, take the nearest to `near`, if possible outside it, in its sentence."""

    def distance(place: Fragment) -> tuple[bool, bool, int]:
        between = text[min(place[1], near[-1][1]) : max(place[0], near[0][0])]
        is_inside = any(start < place[1] and place[0] < end for start, end in near)
        return is_inside, bool(re.search(r"[.!?] ", between)), len(between)

    found: list[Fragment] = []
    for part in filter(None, phrase.split(" … ")):
        if not (options := places(part, text)):
            raise SsaError(f'"{part}" is not in the text as whole words.')
        later = [place for place in options if found and place[0] >= found[-1][1]]
        found.append(later[0] if later else min(options, key=distance))
    return normalize(text, found)
