"""Which bundles there are, and which one a name means. This needs neither torch nor spaCy."""

import json
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "pretrained"
AUTO, MULTILINGUAL, FAST = "auto", "multilingual", "fast"
FAMILIES = ("perin", "pointer")
BEST_FAMILY = "perin"
"""The family whose defaults are better on dev data."""


@dataclass(frozen=True, slots=True)
class Card:
    """With "xx" among its languages, a model reads others too."""

    family: str
    languages: tuple[str, ...]


def bundled_names() -> list[str]:
    return sorted(file.parent.name for file in FOLDER.glob("*/bundle.json"))


def bundle_folder(name: str) -> Path | None:
    """`name` is a model in the package, or a folder that `write_bundle` made."""
    return next((f for f in (FOLDER / name, Path(name)) if (f / "bundle.json").is_file()), None)


def for_pipe(pretrained: str, family: str, lang: str) -> str:
    """The bundle that a pipe's setting means."""
    if pretrained == AUTO and lang == "en":
        return f"en_{family}"
    return f"xx_{family}" if pretrained in (AUTO, MULTILINGUAL) else pretrained


def for_command(model: str | None, lang: str = "en") -> str:
    """The bundle that `--model` means, if it means one. A family's name is its default."""
    if not model or model in FAMILIES:
        return for_pipe(AUTO, model or BEST_FAMILY, lang)
    return for_pipe(model, BEST_FAMILY, lang)


def is_default(model: str | None) -> bool:
    """Whether `--model` leaves the language open."""
    return not model or (model in FAMILIES and not is_saved(model))


def is_saved(model: str) -> bool:
    return Path(model, "config.cfg").exists()


def card_of(model: str | None) -> Card | None:
    """Of a `--model` that is in the package."""
    if (name := for_command(model)) not in bundled_names() or is_saved(model or BEST_FAMILY):
        return None
    data = json.loads((FOLDER / name / "bundle.json").read_bytes())
    return Card(data["model"]["family"], tuple(data["languages"]))
