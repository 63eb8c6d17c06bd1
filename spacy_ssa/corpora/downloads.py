"""Pinned files, copied from SSA_DATA_DIR or else downloaded, and always checked."""

import os
import shutil
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from hashlib import sha256
from pathlib import Path

from spacy_ssa.core.atomic import atomic_write
from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.text import read_json

_GITHUB = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Pin:
    """`name` is the file's path in a data folder, and `url` is OWNER/REPOSITORY/COMMIT/PATH."""

    name: str
    url: str
    sha256: str

    def matches(self, path: Path) -> bool:
        return path.is_file() and sha256(path.read_bytes()).hexdigest() == self.sha256


def pins(pattern: str) -> list[Pin]:
    """The pinned files whose names match a shell pattern."""
    return [pin for pin in _all_pins() if fnmatchcase(pin.name, pattern)]


def obtain(pin: Pin, folder: Path) -> Path:
    """Put the file in a data folder, unless a sound copy is there."""
    path = folder / pin.name
    if not pin.matches(path):
        with atomic_write(path) as draft:
            if source := os.environ.get("SSA_DATA_DIR"):
                _copy(pin, Path(source).expanduser(), draft)
            else:
                _download(pin, draft)
    return path


@cache
def _all_pins() -> tuple[Pin, ...]:
    files = read_json(Path(__file__).with_name("pins.json"))["files"]
    return tuple(Pin(name, **fields) for name, fields in files.items())


def _copy(pin: Pin, folder: Path, destination: Path) -> None:
    source = folder / pin.name
    if not pin.matches(source):
        problem = "does not have the pinned checksum" if source.exists() else "does not exist"
        raise SsaError(
            f"{source} {problem}. Set SSA_DATA_DIR to a folder that `spacy-ssa fetch` filled, "
            "or unset it to download the file."
        )
    shutil.copyfile(source, destination)


def _download(pin: Pin, destination: Path) -> None:
    import pooch  # Slow to import, and most runs download nothing.

    url = f"{(os.environ.get('SSA_DATA_URL') or _GITHUB).rstrip('/')}/{pin.url}"
    try:
        pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)(url, str(destination), None)
    except OSError as error:
        if error.filename:  # The disk, not the network.
            raise
        response = getattr(error, "response", None)
        problem = (
            "there was no complete answer"
            if response is None
            else f"the server answered {response.status_code} {response.reason}"
        )
        raise SsaError(
            f"{url} could not be downloaded: {problem}. Check the connection and try again, "
            f"or set SSA_DATA_DIR to a folder that holds {pin.name}."
        ) from None
    if not pin.matches(destination):
        raise SsaError(
            f"{url} does not have the pinned checksum, so it was not kept. A proxy may have "
            f"changed it. Try again, or set SSA_DATA_DIR to a folder that holds {pin.name}."
        )
