"""The life of a pipe's network: building it, adding labels to it, saving it and loading it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any, cast

import torch
from spacy.tokens import Doc
from thinc.api import Model
from torch import Tensor

from spacy_ssa.model.layers import encoder_shim
from spacy_ssa.model.presets import Preset
from spacy_ssa.model.shim import TorchShim
from spacy_ssa.nn.parser import Family, Labels
from spacy_ssa.nn.transformer import TransformerEncoder

Weights = Mapping[str, Tensor]

# A stock layer initializes from a few docs. Ours take their vocabularies from all.
_SAMPLE = 100


class Network:
    """The torch side of an `opinion_parser` model. Without a `width`, nothing is built yet."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.family: Family = model.attrs["family"]
        self.parser = cast(TorchShim, model.shims[0])
        self.labels = Labels()
        self.width = 0
        self.preset: Preset | None = None
        self._configured = self.family, getattr(self.transformer, "settings", None)

    @property
    def tok2vec(self) -> Model:
        return self.model.get_ref("tok2vec")

    @property
    def transformer(self) -> TransformerEncoder | None:
        """Our transformer, if that is the whole `tok2vec`."""
        shim = encoder_shim(self.tok2vec)
        return shim.module if shim and isinstance(shim.module, TransformerEncoder) else None

    def hold_encoder(self) -> None:
        if shim := encoder_shim(self.tok2vec):
            shim.hold(shim.module)

    def use_preset(self, preset: Preset | None) -> None:
        family, settings = self._configured
        self.family = preset.parser_family(family) if preset else family
        if self.transformer is not None and settings:
            self.transformer.configure(preset.encoder_settings(settings) if preset else settings)
        self.preset = preset

    def build(self, docs: Sequence[Doc], labels: Labels) -> None:
        is_ours = any(encoder_shim(layer) for layer in self.tok2vec.walk())
        self.tok2vec.initialize(X=list(docs if is_ours else docs[:_SAMPLE]))
        self.make_parser(self.tok2vec.predict([docs[0]])[0].shape[1], labels)

    def make_parser(self, width: int, labels: Labels, weights: Weights | None = None) -> None:
        parser = self.family.build(width, labels).eval()
        if weights is not None:
            parser.load_state_dict(weights)
        self.parser.hold(parser)
        self.labels, self.width = labels, width

    @torch.no_grad()
    def add_labels(self, labels: Labels) -> None:
        """Grow the parser, and keep what it has learned."""
        extended = self.labels.extended(labels)
        if extended != self.labels:
            old = self.parser.weights()
            self.make_parser(self.width, extended)
            for name, weight in self.parser.module.state_dict().items():
                weight[tuple(map(slice, old[name].shape))] = old[name].to(weight.device)

    def state(self) -> tuple[dict[str, Any], dict[str, dict[str, Tensor]], bytes | None]:
        """RETURNS: JSON data, weights by part, and the bytes of a `tok2vec` that is not ours."""
        data: dict[str, Any] = {"width": self.width, "labels": asdict(self.labels)}
        data["preset"] = self.preset and asdict(self.preset)
        weights = {"parser": self.parser.weights()}
        if (shim := encoder_shim(self.tok2vec)) is None:
            return data, weights, self.tok2vec.to_bytes()
        data["encoder"], weights["encoder"] = shim.module.describe(), shim.weights()
        return data, weights, None

    def restore(
        self, data: Mapping[str, Any], weights: Mapping[str, Weights], tok2vec: bytes | None
    ) -> None:
        self.use_preset(Preset(**data["preset"]) if data.get("preset") else None)
        if (shim := encoder_shim(self.tok2vec)) is None:
            self.tok2vec.from_bytes(tok2vec or b"")
        else:
            shim.restore(data["encoder"], weights["encoder"])
        self.make_parser(data["width"], read_labels(data["labels"]), weights["parser"])


def read_labels(data: Mapping[str, Sequence[str]]) -> Labels:
    return Labels(**{kind: tuple(names) for kind, names in data.items()})
