"""Getting transformers from Hugging Face. Its library is imported late, as that is slow."""

import hashlib
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from torch import nn

from spacy_ssa.core.errors import SsaError
from spacy_ssa.nn.wordpieces import Wordpieces

MAX_PIECES = 512


def load_transformer(name: str, layer: int) -> tuple[Any, Wordpieces]:
    """The model of this name or folder, up to `layer`, where -1 is the last."""
    with _quiet():
        try:
            # What is in the cache loads at once, and without the network.
            return _load(name, layer, local_files_only=True)
        except (OSError, ValueError, TypeError, AttributeError):
            if not Path(name).exists():
                logging.getLogger("spacy_ssa").warning("Fetching %s from Hugging Face, once.", name)
        try:
            return _load(name, layer, local_files_only=Path(name).is_dir())
        except (OSError, ValueError) as error:
            cause = str(error).strip().splitlines()[0]
            raise SsaError(
                f'The encoder "{name}" could not be loaded: {cause} Check the name and the '
                "connection to Hugging Face, or give a folder that holds a copy of the encoder."
            ) from error


def empty_transformer(settings: Mapping[str, Any]) -> nn.Module:
    """A model with the settings of a loaded one, for weights that are about to be copied in."""
    from transformers import AutoConfig, AutoModel
    from transformers.initialization import no_init_weights

    with _quiet(), no_init_weights():
        return _without_pooler(AutoModel.from_config(AutoConfig.for_model(**settings)))


def fingerprint(model: nn.Module) -> str:
    """A hash of the weights, whatever they are named and whichever file they came from."""
    arrays = (weight.detach().cpu().contiguous().numpy() for weight in model.parameters())
    hashes = sorted(hashlib.sha256(array.data).digest() for array in arrays)
    return hashlib.sha256(b"".join(hashes)).hexdigest()


def _load(name: str, layer: int, *, local_files_only: bool) -> tuple[Any, Wordpieces]:
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    source = {"local_files_only": local_files_only, "trust_remote_code": False}
    config = AutoConfig.from_pretrained(name, **source)
    config.num_hidden_layers = layer if layer > 0 else config.num_hidden_layers + 1 + layer
    model = AutoModel.from_pretrained(name, config=config, dtype=torch.float32, **source)
    tokenizer = AutoTokenizer.from_pretrained(name, **source)
    if not hasattr(tokenizer, "backend_tokenizer") or len(tokenizer) < 10:
        raise ValueError("It has no tokenizer that gives character offsets.")
    # RoBERTa's positions start at 2.
    n_positions = getattr(config, "max_position_embeddings", MAX_PIECES) - 2
    pieces = Wordpieces(tokenizer.backend_tokenizer.to_str(), min(n_positions, MAX_PIECES))
    return _without_pooler(model), pieces


def _without_pooler(model: nn.Module) -> nn.Module:
    if hasattr(model, "pooler"):
        model.register_module("pooler", None)
    return model


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the reports on the layers that we leave out on purpose."""
    from transformers.utils import logging as log

    verbosity, had_bars = log.get_verbosity(), log.is_progress_bar_enabled()
    log.set_verbosity_error()
    log.disable_progress_bar()
    try:
        yield
    finally:
        log.set_verbosity(verbosity)
        if had_bars:
            log.enable_progress_bar()
