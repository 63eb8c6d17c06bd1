"""Finding a pipeline by the name that a user gives, and a place to save one."""

from pathlib import Path

import spacy
import srsly
from spacy.language import Language

from spacy_ssa.core.errors import SsaError
from spacy_ssa.model.bundle_names import (
    MULTILINGUAL,
    bundle_folder,
    bundled_names,
    for_command,
    is_saved,
)
from spacy_ssa.model.bundles import read_bundle
from spacy_ssa.pipeline.factories import FACTORIES
from spacy_ssa.pipeline.pipe import StructuredSentiment


def load_pipeline(name: str) -> Language:
    """A saved pipeline, a family's default model, a bundle, or an installed pipeline."""
    if not is_saved(name):
        if bundle_folder(bundled := for_command(name)):
            return _from_bundle(bundled)
        if not spacy.util.is_package(name):
            raise SsaError(
                f'There is no model "{name}". Give the folder of a saved pipeline, the name of an '
                f"installed one, or one of the bundled models: {', '.join(_short_names())}."
            )
    try:
        # Given a string, spaCy would prefer any installed package of that name.
        return spacy.load(Path(name) if is_saved(name) else name)
    except SsaError:
        raise
    except (AttributeError, ImportError, OSError, ValueError) as error:
        raise SsaError(f'The model "{name}" could not be loaded: {str(error).strip()}') from error


def _from_bundle(name: str) -> Language:
    bundle = read_bundle(name)
    nlp = spacy.blank(bundle.languages[0] if len(bundle.languages) == 1 else "xx")
    family = (
        bundle.model.family if bundle.model else "pointer" if bundle.labels["arcs"] else "perin"
    )
    nlp.add_pipe(FACTORIES[family], config={"pretrained": name})
    return nlp


def _short_names() -> list[str]:
    short = {for_command(name): name for name in (*FACTORIES, MULTILINGUAL)}
    return [short.get(name, name) for name in bundled_names()]


def our_pipe(nlp: Language, name: str) -> StructuredSentiment:
    """The last of our pipes, whose opinions win."""
    pipes = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, StructuredSentiment)]
    if not pipes:
        raise SsaError(
            f'The pipeline "{name}" has no structured sentiment pipe. Give one that '
            "`spacy-ssa train` made, or leave the model out to use the bundled one."
        )
    return pipes[-1]


def require_replaceable(folder: Path) -> None:
    """A pipeline may replace nothing, an empty folder or an older pipeline, but no other files."""
    if not folder.exists():
        return
    is_pipeline = (folder / "config.cfg").is_file() and (folder / "meta.json").is_file()
    if folder.is_file() or (not is_pipeline and any(folder.iterdir())):
        raise SsaError(f"{folder} exists, and is not a saved pipeline. Give a new or empty folder.")
    if is_pipeline:
        own = {"config.cfg", "meta.json", "tokenizer", "vocab"}
        own |= set(srsly.read_json(folder / "meta.json").get("components", ()))
        if others := sorted(
            f.name for f in folder.iterdir() if f.name not in own and f.name[0] != "."
        ):
            raise SsaError(
                f"{folder} holds {', '.join(others[:3])} beside a pipeline, and would be replaced "
                "as a whole. Move those files, or give another folder."
            )
