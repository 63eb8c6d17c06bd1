"""Refusing, before any work is done, an output that cannot be written or would destroy a file."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile

from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.folders import resolve


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """An input may be a folder, or a file's name without its suffix."""
    present = [found for path in inputs if path and (found := resolve(path)).exists()]
    written = list(filter(None, outputs))
    for output in written:
        if output.is_dir():
            raise SsaError(f"{output} is a folder. Give the name of a file to write.")
        if output.exists() and any(map(output.samefile, present)):
            raise SsaError(f"{output} is read by this command. Write to another file.")
        if any(path.is_dir() and path.resolve() in output.resolve().parents for path in present):
            raise SsaError(f"{output} lies in a folder that this command reads. Write it outside.")
        if sum(other.resolve() == output.resolve() for other in written) > 1:
            raise SsaError(f"{output} is named for two outputs. Give each its own file.")
        try:
            TemporaryFile(dir=next(f for f in output.absolute().parents if f.exists())).close()
        except OSError as error:
            raise SsaError(
                f"{output} cannot be written ({error.strerror}). Choose another place."
            ) from None
