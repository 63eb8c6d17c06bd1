"""The width and direction of text, estimated without a font at hand."""

import re
import unicodedata
from functools import lru_cache

FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"

# Advance widths of the printable ASCII characters in those fonts, in hundredths of an em.
_ASCII_WIDTHS = (
    *(28, 28, 35, 56, 56, 89, 67, 19, 33, 33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56),
    *(56, 56, 56, 28, 28, 58, 58, 58, 56, 102, 67, 67, 72, 72, 67, 61, 78, 72, 28, 50, 67, 56, 83),
    *(72, 78, 67, 78, 72, 67, 61, 72, 67, 94, 67, 67, 61, 28, 28, 28, 47, 56, 33, 56, 56, 50, 56),
    *(56, 28, 56, 56, 22, 22, 50, 22, 83, 56, 56, 56, 56, 33, 50, 28, 56, 50, 72, 50, 50, 50, 33),
    *(26, 33, 58),
)
_JOINED = re.compile("\u200d[\u2190-\u2bff\U0001f000-\U0001faff]")
_OTHER_WIDTHS = {"‘": 22, "’": 22, "“": 33, "”": 33, "‑": 33, "·": 28, "—": 100, "…": 100}


def text_width(text: str, size: float) -> float:
    # Emoji that are joined are drawn as the first alone.
    return sum(map(_character_width, _JOINED.sub("", text))) * size / 100


def is_right_to_left(text: str) -> bool:
    directions = [unicodedata.bidirectional(character) for character in text[:1000]]
    return directions.count("R") + directions.count("AL") > directions.count("L")


@lru_cache(maxsize=4096)
def _character_width(character: str) -> int:
    base = unicodedata.normalize("NFD", character)[0]
    category = unicodedata.category(character)
    if " " <= base <= "~":
        return _ASCII_WIDTHS[ord(base) - ord(" ")]
    if category in ("Mn", "Me", "Cf") or "\U0001f3fb" <= character <= "\U0001f3ff":  # skin tones
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 120 if category == "So" else 100
    if unicodedata.bidirectional(character) == "AL":
        return 46
    return _OTHER_WIDTHS.get(character) or {"Lu": 72, "So": 100}.get(category, 57)
