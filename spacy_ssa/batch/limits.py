"""How long a text may be, and how many processes the machine has room for."""

import os
from pathlib import Path

MAX_LENGTH = 100_000
# With less to do, a second process would spend longer loading the model than it saves.
_CHARACTERS_PER_WORKER = 250_000
_BYTES_PER_WORKER = 700 * 2**20
_BYTES_OF_MULTILINGUAL = 1900 * 2**20
_MEMORY_SHARE = 0.8
_CGROUP = Path("/sys/fs/cgroup")


def length_problem(text: str, max_length: int, setting: str) -> str | None:
    if len(text) <= max_length:
        return None
    return (
        f"its text has {len(text):,} characters, and the limit is {max_length:,}; "
        f"split it, or raise {setting}"
    )


def default_workers(n_characters: int, *, is_multilingual: bool = False) -> int:
    """One for each core, as far as the work and the memory go."""
    needed = _BYTES_PER_WORKER + is_multilingual * _BYTES_OF_MULTILINGUAL
    by_memory = int(_memory() * _MEMORY_SHARE / needed)
    return max(1, min(count_cores(), by_memory, n_characters // _CHARACTERS_PER_WORKER))


def count_cores() -> int:
    """Those that this process may use, which in a container are fewer than the machine's."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    match _cgroup_numbers("cpu.max"):
        case [quota, period]:
            return max(1, min(cores or 1, round(quota / period)))
    return cores or 1


def _memory() -> int:
    if not hasattr(os, "sysconf"):
        return 4 * 2**30  # Windows does not say, and runs badly with less.
    machine = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return min([machine, *_cgroup_numbers("memory.max")])


def _cgroup_numbers(name: str) -> list[int]:
    try:
        return [int(word) for word in (_CGROUP / name).read_text().split()]
    except (OSError, ValueError):  # There is no such file, or it says "max".
        return []
