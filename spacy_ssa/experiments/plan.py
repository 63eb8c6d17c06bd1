"""What a grid is to run: from a TOML file, or every pair of some corpora and configs."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from spacy_ssa.core.errors import SsaError
from spacy_ssa.corpora.catalogue import parts_of
from spacy_ssa.formats.text import read_text, require_file

_SYSTEM_KEYS = {
    "train": (str, 'a corpus, such as "norec"'),
    "config": (str, 'a config, such as "base"'),
    "set": (str, 'overrides, such as "training.max_epochs=4"'),
    "test": (list, 'corpora, such as ["norec"]'),
    "seeds": (list, "numbers, such as [0, 1]"),
    "score_from": (int, "an epoch, such as 3"),
    "average_from": (int, "an epoch, such as 3"),
}
_ENSEMBLE_KEYS = {
    "merge": (list, 'systems, such as ["perin", "pointer"]'),
    "votes": (int, "a number, such as 2"),
    "test": _SYSTEM_KEYS["test"],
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
        if not self.seeds or any(type(seed) is not int or seed < 0 for seed in self.seeds):
            raise SsaError(f"{self.name}: the seeds must be whole numbers, such as 0 and 1.")
        if len(set(self.seeds)) < len(self.seeds) or len(set(self.test)) < len(self.test):
            raise SsaError(f"{self.name}: a seed or a test corpus is given twice. Remove one.")
        if "training.seed" in self.settings:
            raise SsaError(f"{self.name}: training.seed would make all seeds alike. Give seeds.")
        for corpus in (self.train, *self.test):
            parts_of(corpus)
        require_file(self.config)


@dataclass(frozen=True, slots=True, kw_only=True)
class Ensemble:
    """A vote among all the seeds of some systems. Without `votes`, it takes more than half."""

    name: str
    members: tuple[str, ...]
    test: tuple[str, ...]
    votes: int | None

    @property
    def fewest_runs(self) -> int:
        return max(2, self.votes or 0)


@dataclass(frozen=True, slots=True)
class Plan:
    systems: tuple[System, ...]
    ensembles: tuple[Ensemble, ...] = ()

    def only(self, names: Sequence[str]) -> "Plan":
        """An ensemble brings its members with it."""
        known = [part.name for part in self.systems] + [part.name for part in self.ensembles]
        if unknown := [name for name in names if name not in known]:
            raise SsaError(f'--only: there is no "{unknown[0]}". Choose from {", ".join(known)}.')
        ensembles = tuple(own for own in self.ensembles if own.name in names)
        needed = {*names, *(member for own in ensembles for member in own.members)}
        return Plan(tuple(own for own in self.systems if own.name in needed), ensembles)

    def with_seeds(self, seeds: Sequence[int]) -> "Plan":
        return replace(self, systems=tuple(replace(s, seeds=tuple(seeds)) for s in self.systems))


def read_plan(path: Path) -> Plan:
    try:
        tables = tomllib.loads(read_text(path))
        if not tables:
            raise SsaError("It holds no system. Add one, as in docs/training.md.")
        votes = {n: own for n, own in tables.items() if isinstance(own, dict) and "merge" in own}
        systems = {name: _system(name, own) for name, own in tables.items() if name not in votes}
        ensembles = tuple(_ensemble(name, own, systems) for name, own in votes.items())
        return Plan(tuple(systems.values()), ensembles)
    except (SsaError, tomllib.TOMLDecodeError) as error:
        raise SsaError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from None


def all_pairs(corpora: Sequence[str], configs: Sequence[str], settings: str) -> Plan:
    if len({Path(config).stem for config in configs}) < len(configs):
        raise SsaError("Two configs have the same name, and would share a folder. Rename one.")
    tables = {
        f"{name}-{Path(config).stem}": {"train": name, "config": config, "set": settings}
        for name, config in product(corpora, configs)
    }
    return Plan(tuple(_system(name, table) for name, table in tables.items()))


def _system(name: str, table: Any) -> System:
    if not isinstance(table, dict) or not {"train", "config"} <= table.keys():
        raise SsaError(f'"{name}" must be a [section] that has "train" and "config", or "merge".')
    _check_section(name, table, _SYSTEM_KEYS)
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


def _ensemble(name: str, table: Mapping[str, Any], systems: Mapping[str, System]) -> Ensemble:
    _check_section(name, table, _ENSEMBLE_KEYS)
    names = tuple(dict.fromkeys(map(str, table["merge"])))
    if unknown := [own for own in names if own not in systems]:
        raise SsaError(f'{name}: there is no system "{unknown[0]}" to merge. Add its section.')
    members = [systems[own] for own in names]
    n_runs, votes = sum(len(member.seeds) for member in members), table.get("votes")
    if n_runs < 2:
        raise SsaError(f"{name}: a vote needs two runs. Merge more systems, or give them seeds.")
    if votes is not None and not 1 <= votes <= n_runs:
        raise SsaError(f'{name}: it has {n_runs} runs, so "votes" must be from 1 to {n_runs}.')
    shared = [own for own in members[0].test if all(own in member.test for member in members)]
    test = tuple(dict.fromkeys(map(str, table.get("test") or shared)))
    if not test or not set(test) <= set(shared):
        raise SsaError(f'{name}: it can be scored only on corpora that each member has in "test".')
    return Ensemble(name=name, members=names, test=test, votes=votes)


def _check_section(
    name: str, table: Mapping[str, Any], keys: Mapping[str, tuple[type, str]]
) -> None:
    if not re.fullmatch(r"\w[\w+-]*", name):
        raise SsaError(f'"{name}" cannot name a folder. Use letters, digits, _, + and -.')
    for key, value in table.items():
        if key not in keys:
            raise SsaError(f'{name}: there is no key "{key}". Choose from {", ".join(keys)}.')
        if type(value) is not keys[key][0]:
            raise SsaError(f'{name}: "{key}" must be {keys[key][1]}.')
