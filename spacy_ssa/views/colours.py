"""The colour of each polarity."""

from zlib import crc32

from spacy_ssa.core.tones import NEGATIVE, NEUTRAL, POSITIVE, Tone

_USUAL = {POSITIVE: "#0b7355", NEGATIVE: "#bb2d1b", NEUTRAL: "#59626e"}
_OTHERS = ("#7a3db8", "#8f5a00", "#b0226f", "#0a6d8a", "#5a6b00", "#4646c6")


def colour_of(tone: Tone) -> str:
    checksum = crc32(tone.own_label.encode(errors="replace"))
    return _USUAL.get(tone, _OTHERS[checksum % len(_OTHERS)])
