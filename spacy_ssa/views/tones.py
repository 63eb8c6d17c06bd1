"""How a polarity label is signed and coloured, whatever the user's corpus calls it."""

import re
from dataclasses import dataclass
from zlib import crc32


@dataclass(frozen=True, slots=True)
class Tone:
    """`sign` says without colour what `colour` says."""

    sign: str
    colour: str


POSITIVE = Tone("+", "#0b7355")
NEGATIVE = Tone("−", "#bb2d1b")
NEUTRAL = Tone("", "#59626e")

_WORDS = {
    **dict.fromkeys(("positive", "pos", "+"), POSITIVE),
    **dict.fromkeys(("negative", "neg", "-"), NEGATIVE),
    **dict.fromkeys(("neutral", "neu"), NEUTRAL),
}
_OTHER_COLOURS = ("#7a3db8", "#8f5a00", "#b0226f", "#0a6d8a", "#5a6b00", "#4646c6")


def tone_of(polarity: str) -> Tone:
    """Both "POS" and "very_positive" are positive. An unknown label has a colour of its own."""
    words = re.findall("[a-z]+", polarity.lower()) or [polarity]
    tones = {_WORDS[word] for word in words if word in _WORDS}
    if len(tones) == 1 and not {"not", "non"} & set(words):
        return tones.pop()
    checksum = crc32(polarity.encode(errors="replace"))
    return Tone("", _OTHER_COLOURS[checksum % len(_OTHER_COLOURS)])
