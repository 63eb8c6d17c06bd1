"""An opinion in character offsets, and its form as JSON data."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.offsets import Offsets, quote

Role = Literal["holder", "target", "expression"]
ROLES: tuple[Role, ...] = ("holder", "target", "expression")
ALL_ROLES = frozenset(ROLES)


@dataclass(frozen=True, slots=True, kw_only=True)
class Opinion:
    """Who (`holder`) feels how (`expression`, `polarity`) about what (`target`)."""

    expression: Offsets
    polarity: str
    target: Offsets = ()
    holder: Offsets = ()
    intensity: str | None = None
    score: float | None = None

    def phrase(self, role: Role) -> Offsets:
        offsets: Offsets = getattr(self, role)
        return offsets

    def map_phrases(self, change: Callable[[Offsets], Offsets]) -> "Opinion":
        return replace(
            self,
            holder=change(self.holder),
            target=change(self.target),
            expression=change(self.expression),
        )

    def to_dict(self, text: str) -> dict[str, Any]:
        phrases: dict[str, Any] = {
            role: {"text": quote(text, offsets), "offsets": [list(pair) for pair in offsets]}
            if (offsets := self.phrase(role))
            else None
            for role in ROLES
        }
        return {
            **phrases,
            "polarity": self.polarity,
            "intensity": self.intensity,
            "score": self.score,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], text: str) -> "Opinion":
        """The inverse of `to_dict`, checked against the text that the offsets point into."""
        if not isinstance(data, Mapping):
            raise SsaError(f"{data!r} is not an opinion. Give a dict as `to_dict()` returns it.")
        holder, target, expression = (_read_phrase(data.get(role), role, text) for role in ROLES)
        polarity, intensity, score = map(data.get, ("polarity", "intensity", "score"))
        if not expression or not isinstance(polarity, str) or not polarity:
            raise SsaError(f"An opinion needs an expression and a polarity: {data!r}.")
        if intensity is not None and not isinstance(intensity, str):
            raise SsaError(f"The intensity {intensity!r} is not a label. Give a string or None.")
        if score is not None and not (isinstance(score, int | float) and 0 <= score <= 1):
            raise SsaError(f"The score {score!r} is not in [0, 1]. Give such a number or None.")
        return cls(
            holder=holder,
            target=target,
            expression=expression,
            polarity=polarity,
            intensity=intensity,
            score=score,
        )


def in_text_order(opinions: Iterable[Opinion]) -> tuple[Opinion, ...]:
    return tuple(sorted(opinions, key=lambda o: (o.expression, o.target, o.holder, o.polarity)))


def _read_phrase(data: Any, role: str, text: str) -> Offsets:
    if data is None:
        return ()
    try:
        offsets = tuple((start.__index__(), end.__index__()) for start, end in data["offsets"])
    except (AttributeError, KeyError, TypeError, ValueError):
        raise SsaError(
            f'The {role} {data!r} is not a phrase. Give {{"offsets": [[start, end], ...]}} or None.'
        ) from None
    if not all(0 <= start < end <= len(text) for start, end in offsets):
        raise SsaError(
            f"The {role}'s offsets {data['offsets']} are empty or outside the text, which has "
            f"{len(text)} characters. Count characters from 0, with exclusive ends."
        )
    found, given = quote(text, offsets), data.get("text")
    if given is not None and str(given).split() != found.split():
        raise SsaError(
            f"The {role} says {given!r}, but its offsets select {found!r}. "
            'Correct the offsets, or leave "text" out.'
        )
    return offsets
