"""Writing files and folders so that a crash leaves the old content or the new, never a part."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from spacy_ssa.core.errors import SsaError


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which replaces the file `path` when the block succeeds."""
    if path.is_dir():
        raise SsaError(f"{path} is a folder. Give the name of a file to write.")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.stem[:100]}.{os.getpid()}.draft{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder, which replaces the folder `path` when the block succeeds.

    Hidden entries, such as `.git`, stay. Callers see to it that the rest may be lost.
    """
    draft, old = (path.with_name(f".{path.name}.{stage}") for stage in ("draft", "old"))
    recover_folder(path)
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield draft
        if path.exists():
            path.rename(old)
        draft.rename(path)
        recover_folder(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def recover_folder(path: Path) -> None:
    """Finish what `atomic_folder` does after its first rename, or undo that."""
    old = path.with_name(f".{path.name}.old")
    if old.exists() and not path.exists():
        old.rename(path)
    for hidden in old.glob(".*"):
        if not (path / hidden.name).exists():
            hidden.rename(path / hidden.name)
    shutil.rmtree(old, ignore_errors=True)


@contextmanager
def atomic_files(folder: Path, stale: Iterable[str] = ()) -> Iterator[Path]:
    """Yield an empty folder, whose files move into `folder` once they are all written.

    stale: Files to delete unless they were written anew. The folder's other files stay.
    """
    draft = folder / f".{os.getpid()}.draft"
    draft.mkdir(parents=True, exist_ok=True)
    try:
        yield draft
        written = {file.replace(folder / file.name).name for file in list(draft.iterdir())}
        for name in set(stale) - written:
            (folder / name).unlink(missing_ok=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
