"""Getting transformers from Hugging Face. Its library is imported late, as that is slow."""

import hashlib
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from safetensors import SafetensorError
from torch import nn

from spacy_ssa.core.errors import SsaError
from spacy_ssa.nn.wordpieces import Wordpieces

MAX_PIECES = 512
DEFAULT_ENCODER = "intfloat/e5-small-v2"
PHRASE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_PINNED = {
    MULTILINGUAL_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    DEFAULT_ENCODER: "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    PHRASE_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
# The settings of a model that have an entry for each layer.
_PER_LAYER = ("layer_types", "attention_window")


def load_transformer(name: str, layer: int, revision: str | None = None) -> tuple[Any, Wordpieces]:
    """The model of this name or folder, up to `layer`, where -1 is the last."""
    revision = revision or _PINNED.get(name)
    with _quiet():
        try:
            # What is in the cache loads at once, and without the network.
            return _load(name, layer, revision=revision, local_files_only=True)
        except SsaError:
            raise
        except (OSError, ValueError, TypeError, AttributeError):
            if not Path(name).exists():
                logging.getLogger("spacy_ssa").warning("Fetching %s from Hugging Face, once.", name)
        try:
            return _load(name, layer, revision=revision, local_files_only=Path(name).is_dir())
        except SsaError:
            raise
        except (OSError, ValueError) as error:
            raise SsaError(
                f'The encoder "{name}" could not be loaded: {_first_line(error)} Check the name, '
                "the revision and the connection to Hugging Face, or give a folder that holds a "
                "copy of the encoder."
            ) from error


def empty_transformer(settings: Mapping[str, Any]) -> nn.Module:
    """A model with the settings of a loaded one, for weights that are about to be copied in."""
    from transformers import AutoConfig, AutoModel
    from transformers.initialization import no_init_weights

    # Release 0.1.0 saved these uncut.
    settings = {**settings, **_cut(settings, settings["num_hidden_layers"])}
    with _quiet(), no_init_weights():
        return _without_pooler(AutoModel.from_config(AutoConfig.for_model(**settings)))


def fingerprint(model: nn.Module) -> str:
    """A hash of the weights, whatever they are named and whichever file they came from."""
    arrays = (weight.detach().cpu().contiguous().numpy() for weight in model.parameters())
    hashes = sorted(hashlib.sha256(array.data).digest() for array in arrays)
    return hashlib.sha256(b"".join(hashes)).hexdigest()


def _load(name: str, layer: int, **source: Any) -> tuple[Any, Wordpieces]:
    from transformers import AutoConfig

    config = AutoConfig.from_pretrained(name, trust_remote_code=False, **source)
    n_layers = config.num_hidden_layers
    if not 1 <= abs(layer) <= n_layers:
        raise SsaError(
            f'The encoder "{name}" has no layer {layer}. Set "layer" to one from 1 to {n_layers}, '
            "or to -1 for the last."
        )
    n_kept = layer if layer > 0 else n_layers + 1 + layer
    config.update({"num_hidden_layers": n_kept, **_cut(config.to_dict(), n_kept)})
    # RoBERTa's positions start at 2.
    n_positions = getattr(config, "max_position_embeddings", MAX_PIECES) - 2
    pieces = Wordpieces(_tokenizer_json(name, source), min(n_positions, MAX_PIECES))
    return _model(name, config, source), pieces


def _model(name: str, config: Any, source: Mapping[str, Any]) -> nn.Module:
    from transformers import AutoModel

    try:
        model, report = AutoModel.from_pretrained(
            name,
            config=config,
            dtype=torch.float32,
            trust_remote_code=False,
            output_loading_info=True,
            ignore_mismatched_sizes=True,
            **source,
        )
    except (SafetensorError, UnpicklingError, EOFError, RuntimeError) as error:
        raise SsaError(
            f'The weights file of the encoder "{name}" is damaged or cut short '
            f"({_first_line(error)}). Copy it again, or delete it from Hugging Face's cache."
        ) from error
    unloaded = {*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])}
    if random := sorted(unloaded & dict(_without_pooler(model).named_parameters()).keys()):
        raise SsaError(
            f'The encoder "{name}" lacks {len(random)} weights of the shapes that its config.json '
            f"describes, such as {random[0]}, so they would be random. Give a whole copy of it."
        )
    return _without_pooler(model)


def _tokenizer_json(name: str, source: Mapping[str, Any]) -> str:
    from transformers import AutoTokenizer

    try:
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False, **source)
    except (ImportError, ValueError) as error:
        # Without sentencepiece, the library goes on to try tiktoken, and may report only that.
        if not any(word in str(error).lower() for word in ("sentencepiece", "tiktoken")):
            raise
        raise SsaError(
            f'The encoder "{name}" has no tokenizer.json, and its own could not be converted. '
            "That needs two more packages: pip install sentencepiece protobuf"
        ) from error
    if not hasattr(tokenizer, "backend_tokenizer") or len(tokenizer) < 10:
        raise ValueError("It has no tokenizer that gives character offsets.")
    return str(tokenizer.backend_tokenizer.to_str())


def _cut(settings: Mapping[str, Any], n_layers: int) -> dict[str, list[Any]]:
    return {k: settings[k][:n_layers] for k in _PER_LAYER if isinstance(settings.get(k), list)}


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:300]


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
