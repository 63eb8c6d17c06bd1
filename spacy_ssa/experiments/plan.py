"""What a grid is to run: from a TOML file, or every pair of some corpora and configs."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from spacy_ssa.core.errors import SsaError
from spacy_ssa.corpora.catalogue import parts_of
from spacy_ssa.formats.text import read_text, require_file

_KEYS = {
    "train": (str, 'a corpus, such as "norec"'),
    "config": (str, 'a config, such as "base"'),
    "set": (str, 'overrides, such as "training.max_epochs=4"'),
    "test": (list, 'corpora, such as ["norec"]'),
    "seeds": (list, "numbers, such as [0, 1]"),
    "score_from": (int, "an epoch, such as 3"),
    "average_from": (int, "an epoch, such as 3"),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class System:
    """One way of training, and the corpora to score it on. `train` may join several with +."""

    name: str
    train: str
    config: Path
    test: tuple[str, ...]
    seeds: tuple[int, ...]
    settings: str
    score_from: int
    average_from: int | None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w+-]*", self.name):
            raise SsaError(f'"{self.name}" cannot name a folder. Use letters, digits, _, + and -.')
        if not self.seeds or any(type(seed) is not int or seed < 0 for seed in self.seeds):
            raise SsaError(f"{self.name}: the seeds must be whole numbers, such as 0 and 1.")
        if len(set(self.seeds)) < len(self.seeds) or len(set(self.test)) < len(self.test):
            raise SsaError(f"{self.name}: a seed or a test corpus is given twice. Remove one.")
        if "training.seed" in self.settings:
            raise SsaError(f"{self.name}: training.seed would make all seeds alike. Give seeds.")
        for corpus in (self.train, *self.test):
            parts_of(corpus)
        require_file(self.config)


def read_plan(path: Path) -> list[System]:
    try:
        tables = tomllib.loads(read_text(path))
        if not tables:
            raise SsaError("It holds no system. Add one, as in docs/training.md.")
        return [_system(name, table) for name, table in tables.items()]
    except (SsaError, tomllib.TOMLDecodeError) as error:
        raise SsaError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from None


def all_pairs(corpora: Sequence[str], configs: Sequence[str], settings: str) -> list[System]:
    if len({Path(config).stem for config in configs}) < len(configs):
        raise SsaError("Two configs have the same name, and would share a folder. Rename one.")
    return [
        _system(f"{name}-{Path(config).stem}", {"train": name, "config": config, "set": settings})
        for name, config in product(corpora, configs)
    ]


def _system(name: str, table: Any) -> System:
    if not isinstance(table, dict) or not {"train", "config"} <= table.keys():
        raise SsaError(f'"{name}" must be a [section] that has "train" and "config".')
    for key, value in table.items():
        if key not in _KEYS:
            raise SsaError(f'{name}: there is no key "{key}". Choose from {", ".join(_KEYS)}.')
        if not isinstance(value, _KEYS[key][0]):
            raise SsaError(f'{name}: "{key}" must be {_KEYS[key][1]}.')
    config = table["config"]
    return System(
        name=name,
        train=table["train"],
        config=Path(config if config.endswith(".cfg") else f"configs/{config}.cfg"),
        test=tuple(map(str, table.get("test") or table["train"].split("+"))),
        seeds=tuple(table.get("seeds", [0])),
        settings=table.get("set", ""),
        score_from=table.get("score_from", 1),
        average_from=table.get("average_from"),
    )
