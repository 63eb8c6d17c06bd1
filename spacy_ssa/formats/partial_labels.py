"""What the readers of labels without expressions share: numbered classes, stars and conflicts."""

from collections.abc import Iterable
from pathlib import Path

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.offsets import Offsets
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Reading, Record
from spacy_ssa.core.stars import read_number
from spacy_ssa.formats.labels import IGNORE, rename, respell
from spacy_ssa.formats.options import ReadOptions
from spacy_ssa.formats.record_loop import BadRecord, Log

_SIGNS = {-1.0: "Negative", 0.0: "Neutral", 1.0: "Positive"}
_BINARY = {0.0: "Negative", 1.0: "Positive"}


def labels_on(target: Offsets, polarity: str | None) -> list[Opinion]:
    """The label of a target, or with none, of a whole text. A conflict is two labels."""
    if not (polarity := (polarity or "").strip()):
        raise BadRecord("a label has no polarity")
    is_both = polarity.lower() in ("conflict", "mixed")
    polarities = ("Positive", "Negative") if is_both else (polarity,)
    return [Opinion(expression=(), target=target, polarity=own) for own in polarities]


def partial_record(
    id: str, text: str, labels: Iterable[Opinion], *, has_targets: bool, log: Log
) -> Record | None:
    """has_targets: The file labels targets, so a text with none has no opinion on any."""
    opinions = tuple(dict.fromkeys(labels))
    if not opinions and not has_targets:
        log.note("left out a text with no label")
        return None
    roles = frozenset({"target"} if has_targets else ())
    return Record(id=id, text=text, opinions=opinions, roles=roles)  # type: ignore[arg-type]


def named_polarities(
    path: Path, reading: Reading, options: ReadOptions, *, are_stars: bool = False
) -> Reading:
    """Name the labels that are numbers, where only one meaning is usual."""
    labels = {o.polarity for record in reading.records for o in record.opinions}
    numbers = {label: n for label in labels if (n := read_number(label)) is not None}
    left = {label: n for label, n in numbers.items() if rename(label, options.labels) == label}
    if not left:
        return reading
    found = set(numbers.values())
    if are_stars and min(found) >= 0 and max(found) <= 10:
        names = {n: _of_stars(n if max(found) <= 5 else n / 2) for n in found}
    elif -1 in found and found <= _SIGNS.keys():
        names = _SIGNS
    elif found <= _BINARY.keys() and not any(record.roles for record in reading.records):
        names = _BINARY
    else:
        shown = ", ".join(sorted(left, key=left.__getitem__)[:8])
        raise SsaError(
            f"{path}: its labels are the numbers {shown}, which do not tell what they mean. Name "
            f"each, as in --label {min(left, key=left.__getitem__)}=Negative."
        )
    return respell(str(path), reading, {label: names[n] for label, n in left.items()}, {})


def _of_stars(stars: float) -> str:
    """Three stars is as often a mixed review as a neutral one, so it teaches nothing."""
    return "Negative" if stars <= 2 else "Positive" if stars >= 4 else IGNORE
