"""Bundles: adapters and a parser for an encoder that is fetched. See docs/stored-formats.md."""

import hashlib
import json
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import safetensors.torch
from torch import Tensor

from spacy_ssa.core.atomic import atomic_files
from spacy_ssa.core.errors import SsaError
from spacy_ssa.model.bundle_names import MULTILINGUAL, bundle_folder, bundled_names
from spacy_ssa.model.network import Network, read_labels
from spacy_ssa.model.presets import Preset
from spacy_ssa.nn.adapters import merge_adapters
from spacy_ssa.nn.hub import fingerprint

VERSION = 2
_FROM_SCRATCH = 'To train a model of your own, set "pretrained" to null.'


@dataclass(frozen=True, slots=True, kw_only=True)
class Bundle:
    """A bundle of version 1 has no `model` and no `tokenizer_hash`."""

    languages: Sequence[str]
    model: Preset | None = None
    encoder_hash: str
    tokenizer_hash: str | None = None
    labels: dict[str, list[str]]
    threshold: float
    weights_hash: str


def read_bundle(name: str) -> Bundle:
    file = _existing_folder(name) / "bundle.json"
    try:
        data = json.loads(file.read_bytes())
        version = data.pop("version")
        if version == 1:
            del data["encoder"]
            return Bundle(languages=[data.pop("lang")], **data)
        if version <= VERSION:
            return Bundle(model=Preset(**data.pop("model")), **data)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise SsaError(f"{file} is damaged ({error!r:.200}). Copy the bundle again.") from error
    raise SsaError(
        f'The pretrained model "{name}" has format {version}, and this release reads up to '
        f"{VERSION}. Upgrade spacy_ssa."
    )


def require_language(name: str, own: Sequence[str], lang: str) -> None:
    if lang != "xx" and not {lang, "xx"} & set(own):
        listed = ", ".join(f'"{code}"' for code in own)
        raise SsaError(
            f'The pretrained model "{name}" reads {listed}, but this pipeline\'s language '
            f'is "{lang}". Set "pretrained" to "{MULTILINGUAL}", or train a model for it: '
            f"spacy-ssa train DATA --lang {lang} --output DIR"
        )


def load_bundle(name: str, network: Network, lang: str) -> None:
    """Fetch the base encoder, merge the adapters into it, and build the parser."""
    bundle = read_bundle(name)
    require_language(name, bundle.languages, lang)
    if lang not in ("xx", *bundle.languages):
        warnings.warn(
            f'The pretrained model "{name}" was not trained on the language "{lang}", and may '
            "read it poorly. Check a sample of its opinions.",
            stacklevel=2,
        )
    misfit = f'The pretrained model "{name}" does not fit these model settings. {_FROM_SCRATCH}'
    if (encoder := network.transformer) is None:
        raise SsaError(misfit)
    data = (file := _existing_folder(name) / "weights.safetensors").read_bytes()
    if hashlib.sha256(data).hexdigest() != bundle.weights_hash:
        raise SsaError(f"{file} is damaged or cut short. Copy or install it again.")
    network.use_preset(bundle.model)
    encoder.prepare([])
    for part, found, wanted in (
        ("other weights", fingerprint(encoder.model), bundle.encoder_hash),
        ("another tokenizer", encoder.pieces.fingerprint(), bundle.tokenizer_hash),
    ):
        if wanted not in (None, found):
            own = bundle.model.encoder if bundle.model else {}
            origin = " at ".join(filter(None, (own.get("name"), own.get("revision"))))
            raise SsaError(
                f'"{encoder.settings.name}" has {part} than the encoder that the pretrained model '
                f'"{name}" was trained on. Give {origin or "that encoder"}, or a folder that holds '
                f"a copy of it. {_FROM_SCRATCH}"
            )
    weights = safetensors.torch.load(data)
    merge_adapters(encoder.model, _part(weights, "adapters."))
    try:
        encoder.mix.load_state_dict(_part(weights, "mix."))
        encoder.pool.load_state_dict(_part(weights, "pool."))
        network.make_parser(encoder.width, read_labels(bundle.labels), _part(weights, "parser."))
    except RuntimeError as error:
        raise SsaError(misfit) from error
    network.hold_encoder()


def write_bundle(
    network: Network, folder: Path, *, languages: Sequence[str], threshold: float
) -> None:
    """Keep what was trained, in half precision, and leave out the base encoder."""
    if (encoder := network.transformer) is None or encoder.adapters is None:
        raise SsaError('Only a model with adapters can be bundled. Train with a "rank" above 0.')
    weights = {n: w.cpu() for n, w in encoder.state_dict().items() if not n.startswith("model.")}
    weights |= {f"parser.{name}": weight for name, weight in network.parser.weights().items()}
    data = safetensors.torch.save(
        {name: w.half() if w.is_floating_point() else w for name, w in weights.items()}
    )
    bundle = Bundle(
        languages=languages,
        model=Preset.of(network.family, encoder.settings),
        encoder_hash=fingerprint(encoder.model),
        tokenizer_hash=encoder.pieces.fingerprint(),
        labels=asdict(network.labels),
        threshold=threshold,
        weights_hash=hashlib.sha256(data).hexdigest(),
    )
    with atomic_files(folder) as draft:
        (draft / "weights.safetensors").write_bytes(data)
        (draft / "bundle.json").write_text(bundle_json(bundle))


def bundle_json(bundle: Bundle) -> str:
    return json.dumps({"version": VERSION, **asdict(bundle)}, indent=2) + "\n"


def _existing_folder(name: str) -> Path:
    if (folder := bundle_folder(name)) is None:
        names = ", ".join(bundled_names())
        raise SsaError(
            f'There is no pretrained model "{name}". There are: {names}. {_FROM_SCRATCH}'
        )
    return folder


def _part(weights: Mapping[str, Tensor], prefix: str) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): w for name, w in weights.items() if name.startswith(prefix)}
