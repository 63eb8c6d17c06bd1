"""The English models inside the package: adapters and a parser, for an encoder that is fetched."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import safetensors.torch
from torch import Tensor

from spacy_ssa.core.atomic import atomic_folder
from spacy_ssa.core.errors import SsaError
from spacy_ssa.model.layers import encoder_shim
from spacy_ssa.model.network import Network, read_labels
from spacy_ssa.nn.adapters import merge_adapters
from spacy_ssa.nn.hub import fingerprint
from spacy_ssa.nn.transformer import TransformerEncoder

FOLDER = Path(__file__).parents[1] / "pretrained"
VERSION = 1
_FROM_SCRATCH = 'To train a model of your own, set "pretrained" to null.'


@dataclass(frozen=True, slots=True)
class Bundle:
    """`encoder` names the base model, and `encoder_hash` is the fingerprint of its weights."""

    version: int
    lang: str
    encoder: str
    encoder_hash: str
    labels: dict[str, list[str]]
    threshold: float
    weights_hash: str


def bundle_folder(name: str) -> Path:
    """`name` is a model in the package, or a folder that `write_bundle` made."""
    for folder in (FOLDER / name, Path(name)):
        if (folder / "bundle.json").is_file():
            return folder
    names = ", ".join(sorted(file.parent.name for file in FOLDER.glob("*/bundle.json")))
    raise SsaError(f'There is no pretrained model "{name}". There are: {names}. {_FROM_SCRATCH}')


def read_bundle(name: str) -> Bundle:
    return Bundle(**json.loads((bundle_folder(name) / "bundle.json").read_text()))


def require_language(name: str, own: str, lang: str) -> None:
    if lang not in (own, "xx"):
        raise SsaError(
            f'The pretrained model "{name}" reads "{own}", but this pipeline\'s language '
            f'is "{lang}". Train a model for it: spacy-ssa train DATA --lang {lang} --output DIR'
        )


def load_bundle(name: str, network: Network, lang: str) -> None:
    """Fetch the base encoder, merge the adapters into it, and build the parser."""
    bundle = read_bundle(name)
    require_language(name, bundle.lang, lang)
    misfit = f'The pretrained model "{name}" does not fit these model settings. {_FROM_SCRATCH}'
    shim = encoder_shim(network.tok2vec)
    if shim is None or not isinstance(encoder := shim.module, TransformerEncoder):
        raise SsaError(misfit)
    encoder.prepare([])
    if fingerprint(encoder.model) != bundle.encoder_hash:
        raise SsaError(
            f'The pretrained model "{name}" was trained on the encoder {bundle.encoder}, and '
            f'"{encoder.settings.name}" has other weights. Give that name or a folder that holds '
            f"a copy of it. {_FROM_SCRATCH}"
        )
    weights = safetensors.torch.load_file(bundle_folder(name) / "weights.safetensors")
    merge_adapters(encoder.model, _part(weights, "adapters."))
    try:
        encoder.mix.load_state_dict(_part(weights, "mix."))
        encoder.pool.load_state_dict(_part(weights, "pool."))
        network.make_parser(encoder.width, read_labels(bundle.labels), _part(weights, "parser."))
    except RuntimeError as error:
        raise SsaError(misfit) from error
    shim.hold(encoder)


def write_bundle(network: Network, folder: Path, *, lang: str, threshold: float) -> None:
    """Keep what was trained, in half precision, and leave out the base encoder."""
    shim = encoder_shim(network.tok2vec)
    if shim is None or getattr(shim.module, "adapters", None) is None:
        raise SsaError('Only a model with adapters can be bundled. Train with a "rank" above 0.')
    weights = {name: w for name, w in shim.weights().items() if not name.startswith("model.")}
    weights |= {f"parser.{name}": weight for name, weight in network.parser.weights().items()}
    data = safetensors.torch.save(
        {name: w.half() if w.is_floating_point() else w for name, w in weights.items()}
    )
    bundle = Bundle(
        VERSION,
        lang,
        shim.module.settings.name,
        fingerprint(shim.module.model),
        asdict(network.labels),
        threshold,
        hashlib.sha256(data).hexdigest(),
    )
    with atomic_folder(folder) as draft:
        (draft / "weights.safetensors").write_bytes(data)
        (draft / "bundle.json").write_text(json.dumps(asdict(bundle), indent=2) + "\n")


def _part(weights: Mapping[str, Tensor], prefix: str) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): w for name, w in weights.items() if name.startswith(prefix)}
