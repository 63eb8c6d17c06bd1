"""The model settings that come with a bundle, and stay with a pipe that was made from one."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from spacy_ssa.core.errors import SsaError
from spacy_ssa.nn.parser import Family
from spacy_ssa.nn.transformer import TransformerSettings
from spacy_ssa.parsers.perin.family import PerinFamily
from spacy_ssa.parsers.pointer.family import PointerFamily

FAMILIES: dict[str, type[Any]] = {"pointer": PointerFamily, "perin": PerinFamily}


@dataclass(frozen=True, slots=True)
class Preset:
    """Takes the place of the defaults. A setting that the user's config changes still wins."""

    family: str
    parser: Mapping[str, Any]
    encoder: Mapping[str, Any]

    @classmethod
    def of(cls, family: Any, encoder: TransformerSettings) -> "Preset":
        name = next(name for name, kind in FAMILIES.items() if isinstance(family, kind))
        kept = ("name", "revision", "layer", "pooling")
        return cls(name, asdict(family), {key: getattr(encoder, key) for key in kept})

    def parser_family(self, configured: Family) -> Family:
        kind, changed = FAMILIES[self.family], _changes(configured)
        if changed and not isinstance(configured, kind):
            raise SsaError(
                f"This model's parser is {self.family}, so it cannot take another parser's "
                f"settings ({', '.join(changed)}). Leave them out."
            )
        family: Family = kind(**{**self.parser, **changed})
        return family

    def encoder_settings(self, configured: TransformerSettings) -> TransformerSettings:
        changed = _changes(configured)
        if changed.get("name", self.encoder["name"]) != self.encoder["name"]:
            # Another copy of the encoder has commits of its own.
            changed["revision"] = configured.revision
        return replace(configured, **{**self.encoder, **changed})


def _changes(settings: Any) -> dict[str, Any]:
    defaults = asdict(type(settings)())
    return {name: value for name, value in asdict(settings).items() if value != defaults[name]}
