"""Records of annotated or analysed text."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from spacy_ssa.core.errors import Repair
from spacy_ssa.core.offsets import Offsets
from spacy_ssa.core.opinion import ALL_ROLES, Opinion, Role


@dataclass(frozen=True, slots=True)
class Analysis:
    """A token's lemma, tag and syntax. `head` is a token index from 0, or None for a root.

    What the corpus does not give is empty.
    """

    lemma: str
    pos: str
    head: int | None
    relation: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    """One record of a corpus. That is usually a sentence, but may be a whole review.

    tokens: The corpus's own tokens, or None for raw text.
    analyses: One for each of `tokens`, where the corpus has them.
    whole: True when the record is known to be one sentence, which must not be split.
    starts: The tokens that start its sentences, where the corpus marks several.
    roles: The roles that were labelled. "Holders were not labelled" is not "no holder".
        Without "expression", its opinions are partial labels: the polarity of a target, or with
        no target, of the whole text. Without "target" too, other targets may be unlabelled.
    """

    id: str
    text: str
    opinions: tuple[Opinion, ...] = ()
    tokens: Offsets | None = None
    analyses: tuple[Analysis, ...] | None = None
    whole: bool = False
    starts: tuple[int, ...] = ()
    roles: frozenset[Role] = ALL_ROLES

    @property
    def is_partial(self) -> bool:
        return "expression" not in self.roles


@dataclass(frozen=True, slots=True)
class Reading:
    """What a reader found, and what it changed on the way."""

    records: tuple[Record, ...]
    repairs: tuple[Repair, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    """What extraction made of one text. With a `problem`, it was not analysed.

    column: Where each input row has several texts, the column that this one is from.
    lang: The text's language. Without one, it is that of the whole run.
    """

    id: str
    text: str
    opinions: tuple[Opinion, ...] = ()
    kept: Mapping[str, str] = field(default_factory=dict)
    problem: str | None = None
    column: str = ""
    lang: str = ""
