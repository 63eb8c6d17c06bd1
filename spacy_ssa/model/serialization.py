"""A pipe's saved form, as a folder and as bytes. See docs/stored-formats.md.

JSON goes through the standard library. srsly writes an epsilon of 1e-12 as 0, and reads a
threshold of 0.41 as a little more.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import safetensors.torch
import srsly
from safetensors import SafetensorError

from spacy_ssa.core.atomic import atomic_files
from spacy_ssa.core.errors import SsaError
from spacy_ssa.model.network import Network, Weights

VERSION = 2
_PARTS = ("parser", "encoder")
_FILES = ("network.json", "tok2vec", *(f"{part}.safetensors" for part in _PARTS))


def write_folder(path: Path, settings: Mapping[str, Any], network: Network) -> None:
    with atomic_files(path, _FILES) as draft:
        (draft / "cfg").write_text(json.dumps({"version": VERSION, **settings}))
        if network.width:
            data, weights, tok2vec = network.state()
            (draft / "network.json").write_text(json.dumps(data))
            for part, tensors in weights.items():
                safetensors.torch.save_file(tensors, file := draft / f"{part}.safetensors")
                # The library makes files that only their owner can read.
                file.chmod((draft / "cfg").stat().st_mode)
            if tok2vec is not None:
                (draft / "tok2vec").write_bytes(tok2vec)


def read_folder(path: Path, network: Network) -> dict[str, Any]:
    """Load the network, and return the settings."""
    with _explained(str(path)):
        settings = _checked(json.loads((path / "cfg").read_text()), str(path))
        if settings["trained"] or (path / "network.json").exists():
            files = (path / f"{part}.safetensors" for part in _PARTS)
            weights = {f.stem: safetensors.torch.load_file(f) for f in files if f.exists()}
            tok2vec = (path / "tok2vec").read_bytes() if (path / "tok2vec").exists() else None
            network.restore(json.loads((path / "network.json").read_text()), weights, tok2vec)
    return settings


def read_encoder(path: Path) -> tuple[dict[str, Any], Weights]:
    """The description and weights of a saved pipe's encoder."""
    with _explained(str(path)):
        description = json.loads((path / "network.json").read_text())["encoder"]
        return description, safetensors.torch.load_file(path / "encoder.safetensors")


def write_bytes(settings: Mapping[str, Any], network: Network) -> bytes:
    saved: dict[str, Any] = {"cfg": {"version": VERSION, **settings}}
    if network.width:
        saved["network"], weights, saved["tok2vec"] = network.state()
        saved["weights"] = {part: safetensors.torch.save(own) for part, own in weights.items()}
    return bytes(srsly.msgpack_dumps(saved))


def read_bytes(data: bytes, network: Network) -> dict[str, Any]:
    with _explained("The saved pipe"):
        saved = srsly.msgpack_loads(data)
        settings = _checked(saved["cfg"], "The saved pipe")
        if "network" in saved:
            weights = {part: safetensors.torch.load(own) for part, own in saved["weights"].items()}
            network.restore(saved["network"], weights, saved["tok2vec"])
    return settings


def _checked(settings: dict[str, Any], place: str) -> dict[str, Any]:
    if (version := settings.pop("version")) > VERSION:
        raise SsaError(
            f"{place} has format {version}, and this release reads up to {VERSION}. "
            "Upgrade spacy_ssa."
        )
    return settings


@contextmanager
def _explained(place: str) -> Iterator[None]:
    try:
        yield
    except SsaError:
        raise
    except (KeyError, ValueError, RuntimeError, SafetensorError) as error:
        raise SsaError(
            f"{place} is damaged, or does not fit the model in the pipeline's config "
            f"({str(error)[:200]}). Copy the pipeline again, with the config.cfg it was saved with."
        ) from error
