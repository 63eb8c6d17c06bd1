"""Any text made safe to show."""

import re

# What XML or UTF-8 cannot hold, and the other controls that are not whitespace.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_PAGE_BREAKS = re.compile("[\x0b\x0c\x1c-\x1f]")


def printable(text: str) -> str:
    """Replace characters that a page cannot hold, one for one, so that offsets stay right."""
    return _PAGE_BREAKS.sub(" ", _UNPRINTABLE.sub("\ufffd", text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def shorten(text: str, limit: int = 60) -> str:
    """One line of at most `limit` characters, which ends in an ellipsis if it was cut."""
    line = one_line(text)
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    """With a decimal where the share is small."""
    return f"{share:.0%}" if share >= 0.0995 or not share else f"{max(share, 0.001):.1%}"
