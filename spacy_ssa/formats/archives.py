"""Zip archives, which workbooks are too, and the size to which they may unpack."""

from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from spacy_ssa.core.errors import SsaError

_ALWAYS_ALLOWED = 300_000_000
_GREATEST_RATIO = 50  # Real workbooks shrink about ten times.


def require_modest(path: Path) -> None:
    """What is not an archive is left for its reader to explain."""
    with suppress(BadZipFile), ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > max(_ALWAYS_ALLOWED, _GREATEST_RATIO * path.stat().st_size):
            raise SsaError(
                f"{path} unpacks to {size // 10**6:,} MB. The limit is {_ALWAYS_ALLOWED // 10**6} "
                f"MB, or {_GREATEST_RATIO} times the file's own size. Save its table as CSV."
            )
