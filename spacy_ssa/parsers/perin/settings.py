"""What the heads of PERIN can be told."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class HeadSettings:
    """See docs/perin.md."""

    hidden: int = 96
    max_distance: int = 12
    focal: float = 0.0
    label_weight: float = 1.0
    doubt: float = 1.0
    label_dropout: float = 0.1
    anchor_dropout: float = 0.1
    edge_dropout: float = 0.1
