"""What the labels of an annotation project mean: a role, a polarity, an intensity or nothing."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from spacy_ssa.core.opinion import Role
from spacy_ssa.formats.labels import IGNORE, INTENSITIES, POLARITIES, label_key, rename
from spacy_ssa.formats.record_loop import Log

CONTINUES = "continues"
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("holder", "source", "opinionholder", "hasholder", "hassource"), "holder"),
    **dict.fromkeys(("target", "targ", "opiniontarget", "hastarget"), "target"),
    **dict.fromkeys(("aspect", "aspectterm"), "target"),
    **dict.fromkeys(("expression", "exp", "polarexpression", "opinionexpression"), "expression"),
    **dict.fromkeys(("opinion", "opinionterm", "sentiment"), "expression"),
}


@dataclass(frozen=True, slots=True)
class Meaning:
    """What a span's or link's labels say together.

    Polarities and intensities keep the user's spelling, which `merge_labels` changes and reports.
    unknown: A label that only its place in the graph can explain.
    continues: A link joins two fragments of one phrase.
    """

    role: Role | None = None
    polarity: str | None = None
    intensity: str | None = None
    unknown: str | None = None
    continues: bool = False
    ignored: bool = False


def interpret(
    labels: Iterable[str], attributes: Iterable[tuple[str, str]], names: Mapping[str, str], log: Log
) -> Meaning:
    """`names` is the user's map of labels."""
    meaning = Meaning()
    for label in filter(str.strip, labels):
        meaning = _with_label(meaning, label, names) or replace(meaning, unknown=label)
    for name, value in attributes:
        kind = label_key(rename(name, names))
        if IGNORE in (kind, label_key(rename(value, names))):
            continue
        if kind in ("intensity", "strength"):
            meaning = replace(meaning, intensity=value)
        elif kind in ("polarity", "sentiment"):
            meaning = replace(meaning, polarity=value)
        elif known := _with_label(meaning, value, names):
            meaning = known
        else:
            log.note(f'ignored the attribute "{name}"', f'"{value}"; --label can map it')
    return meaning


def _with_label(meaning: Meaning, label: str, names: Mapping[str, str]) -> Meaning | None:
    """`meaning` with one more label, or None if the label is not known."""
    name = rename(label, names)
    key = label_key(name)
    if key == IGNORE:
        return replace(meaning, ignored=True)
    if key in (CONTINUES, "fragment"):
        return replace(meaning, continues=True)
    if key in _ROLES:
        # "--label Positive=target" says that the spans with this polarity are targets.
        polarity = label if label_key(label) in POLARITIES else meaning.polarity
        return replace(meaning, role=_ROLES[key], polarity=polarity)
    if key in INTENSITIES:
        return replace(meaning, intensity=label)
    if key in POLARITIES or name != label:
        return replace(meaning, polarity=label)
    # A role and a polarity in one label, such as "exp-Positive" or "NEG_ASPECT".
    parts = re.split(r"[\s_:-]+", label.strip())
    roles = [_ROLES[part.lower()] for part in parts if part.lower() in _ROLES]
    polarities = [part for part in parts if part.lower() in POLARITIES]
    if len(parts) == 2 and roles and polarities:
        return replace(meaning, role=roles[0], polarity=polarities[0])
    return None
