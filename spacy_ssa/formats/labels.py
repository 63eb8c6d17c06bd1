"""One spelling for each label, whichever format it came from."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from unicodedata import normalize

from spacy_ssa.core.errors import Repair
from spacy_ssa.core.opinion import ROLES
from spacy_ssa.core.record import Reading
from spacy_ssa.formats.options import ReadOptions

IGNORE = "ignore"
POLARITIES = {
    spelling: label
    for label in ("Positive", "Negative", "Neutral")
    for spelling in (label.lower(), label.lower()[:3])
}
INTENSITIES = {
    label.lower(): label for label in ("Slight", "Standard", "Strong", "Weak", "Average")
}


def label_key(label: str) -> str:
    """What the spellings of one label share. A sign is kept, so "-1" differs from "1"."""
    return re.sub(
        r"(?<=[^\W_])[\s_-]+(?=[^\W\d_])", "", normalize("NFKC", label).strip().casefold()
    )


def rename(label: str, names: Mapping[str, str]) -> str:
    """A label under the user's map, which matches any spelling of it."""
    return next((new for old, new in names.items() if label_key(old) == label_key(label)), label)


def merge_labels(readings: Sequence[tuple[str, Reading]], options: ReadOptions) -> list[Reading]:
    """Apply the user's map and merge spellings, over the `(file, reading)`s of one split."""
    opinions = [o for _, reading in readings for s in reading.records for o in s.opinions]
    polarities = _spellings((o.polarity for o in opinions), POLARITIES, options)
    intensities = _spellings((o.intensity for o in opinions if o.intensity), INTENSITIES, options)
    return [respell(file, reading, polarities, intensities) for file, reading in readings]


def _spellings(
    labels: Iterable[str], known: Mapping[str, str], options: ReadOptions
) -> dict[str, str]:
    """Each label's final form: the usual one if it has one, or else its commonest spelling."""
    chosen = dict(known)
    final = {}
    for label, _ in Counter(labels).most_common():
        name = label if (name := rename(label, options.labels)) in ROLES else name
        final[label] = chosen.setdefault(label_key(name), name.strip()) if options.repair else name
    return final


def respell(
    file: str, reading: Reading, polarities: Mapping[str, str], intensities: Mapping[str, str]
) -> Reading:
    """Change the labels that the two maps name, with one repair for each such label."""
    changes: dict[tuple[str, str], list[str]] = {}
    sentences = []
    for sentence in reading.records:
        opinions = []
        for opinion in sentence.opinions:
            polarity = polarities.get(opinion.polarity, opinion.polarity)
            intensity = intensities.get(opinion.intensity or "", opinion.intensity)
            for old, new in ((opinion.polarity, polarity), (opinion.intensity, intensity)):
                if old and new and old != new:
                    changes.setdefault((old, new), []).append(sentence.id)
            if polarity != IGNORE:
                intensity = None if intensity == IGNORE else intensity
                opinions.append(replace(opinion, polarity=polarity, intensity=intensity))
        # A text whose only label is ignored has none, which is not the same as no opinion.
        if opinions or sentence.roles or not sentence.opinions:
            sentences.append(replace(sentence, opinions=tuple(opinions)))
    repairs = [
        Repair(file, f"id {ids[0]}", f'read the label "{old}" as "{new}"', f"{len(ids)} in all")
        for (old, new), ids in changes.items()
    ]
    return Reading(tuple(sentences), (*reading.repairs, *repairs))
