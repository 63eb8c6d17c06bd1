"""Holding out dev data when the user gives none."""

import random
import re
from collections.abc import Sequence

from scipy.cluster.hierarchy import DisjointSet

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Record

DEV_SHARE = 0.15
MOST_DEV = 1000
FEWEST_DOCUMENTS = 5


def split_by_document(records: Sequence[Record], seed: int) -> tuple[list[Record], list[Record]]:
    """Train and dev records. No document, and no text, has a part in both.

    Ids such as "review7-1" and "review7-2" mark one document, unless that leaves too few.
    """
    for pattern in (r"[-_:#./]\d+$", r"$^"):
        groups = _groups(records, [re.sub(pattern, "", record.id) for record in records])
        if len(groups) >= FEWEST_DOCUMENTS and max(map(len, groups)) <= len(records) / 2:
            break
    else:
        raise SsaError(
            f"There are only {len(groups)} separate texts, too few to hold some out for scoring. "
            "Label more, or give --dev."
        )
    random.Random(seed).shuffle(groups)
    wanted = min(max(DEV_SHARE * len(records), 1), MOST_DEV)
    held: set[int] = set()
    # Dev data without any opinion could not tell one model from another.
    first = next((g for g in groups if any(records[i].opinions for i in g)), groups[0])
    for group in (first, *groups):
        if not held or len(held) + len(group) <= wanted:
            held.update(group)
    train = [record for number, record in enumerate(records) if number not in held]
    return train, [records[number] for number in sorted(held)]


def _groups(records: Sequence[Record], documents: Sequence[str]) -> list[list[int]]:
    sets = DisjointSet(range(len(records)))
    firsts: dict[tuple[str, str], int] = {}
    for number, (record, document) in enumerate(zip(records, documents, strict=True)):
        for key in (("id", document), ("text", " ".join(record.text.lower().split()))):
            sets.merge(firsts.setdefault(key, number), number)
    return sorted(sorted(group) for group in sets.subsets())
