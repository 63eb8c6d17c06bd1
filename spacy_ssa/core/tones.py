"""Whether a polarity label is for or against, whatever the user's corpus calls it."""

import re
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Tone:
    """`own_label` is set for a label that is neither positive, negative nor neutral."""

    sign: str
    own_label: str = ""


POSITIVE = Tone("+")
NEGATIVE = Tone("−")
NEUTRAL = Tone("")

_WORDS = {
    **dict.fromkeys(("positive", "pos", "+"), POSITIVE),
    **dict.fromkeys(("negative", "neg", "-"), NEGATIVE),
    **dict.fromkeys(("neutral", "neu"), NEUTRAL),
}


def tone_of(polarity: str) -> Tone:
    """Both "POS" and "very_positive" are positive. An unknown label has a tone of its own."""
    words = re.findall("[a-z]+", polarity.lower()) or [polarity]
    tones = {_WORDS[word] for word in words if word in _WORDS}
    if len(tones) == 1 and not {"not", "non"} & set(words):
        return tones.pop()
    return Tone("", polarity)
