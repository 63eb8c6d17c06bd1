"""Finding files of annotations: by a name without its suffix, in a folder, and by split."""

from pathlib import Path

from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.detect import JSON_SUFFIXES, SUFFIXES

SPLITS = ("train", "dev", "test")
_DATA_SUFFIXES = (*JSON_SUFFIXES, ".txt", ".xml", ".apc", *SUFFIXES)


def resolve(path: Path) -> Path:
    """The path itself if it exists, or else the one file that has its name and a known suffix."""
    if path.exists():
        return path
    found = [file for suffix in _DATA_SUFFIXES if _is_data(file := Path(f"{path}{suffix}"))]
    if len(found) > 1:
        raise SsaError(f"{path} could be {' or '.join(f.name for f in found)}. Give its suffix.")
    return found[0] if found else path


def find_splits(folder: Path) -> dict[str, Path]:
    """The files or folders named train, dev and test. It is empty if `folder` has none."""
    paths = {split: resolve(folder / split) for split in SPLITS}
    return {split: path for split, path in paths.items() if path.exists()}


def files_in(folder: Path) -> list[Path]:
    """The data files of one split, at any depth."""
    if len(splits := find_splits(folder)) > 1:
        raise SsaError(
            f"{folder} holds the splits {', '.join(splits)}, which must not be mixed. "
            f"Name one, as in {folder / [*splits][-1]}."
        )
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if _is_data(file)
        and not any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
    ]
    if not files:
        raise SsaError(f"{folder} holds no files of annotations. Give a file, or another folder.")
    return files


def _is_data(file: Path) -> bool:
    """A brat document is a pair of files, which its .ann file stands for."""
    suffix = file.suffix.lower()
    is_brat_text = suffix == ".txt" and file.with_suffix(".ann").exists()
    return suffix in _DATA_SUFFIXES and file.is_file() and not is_brat_text
