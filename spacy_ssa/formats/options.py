"""What a user can tell the readers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

OffsetUnit = Literal["characters", "utf16"]
ONE_COLUMN = "\uffff"
"""As a delimiter: a noncharacter, so that no text is split at it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Layout:
    """How a file was saved, as far as the user has said. A `header` of 0 is none."""

    encoding: str | None = None
    delimiter: str | None = None
    header: int | None = None


FOUND = Layout()


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """Settings for reading. None leaves a choice to the reader.

    labels: The user's label names, each mapped to a polarity, an intensity, a role or "ignore".
    offsets: What an annotation tool's offsets count.
    tokenized: Whether a SemEval file's records are single sentences, tokenized with spaces.
    holders: False says that holders were not labelled, which is not the same as "no holder".
    repair: False keeps offsets and labels as they stand, as the official scorer reads them.
    """

    labels: Mapping[str, str] = field(default_factory=dict)
    offsets: OffsetUnit | None = None
    tokenized: bool | None = None
    holders: bool = True
    repair: bool = True
    layout: Layout = FOUND

    @property
    def encoding(self) -> str | None:
        return self.layout.encoding


DEFAULT_OPTIONS = ReadOptions()
