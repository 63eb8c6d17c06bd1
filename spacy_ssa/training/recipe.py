"""The pipeline that a training run starts from, with the config that says how to train it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from spacy.util import get_sourced_components, load_config, load_model_from_config
from thinc.api import Config, ConfigValidationError

from spacy_ssa.core.errors import SsaError
from spacy_ssa.datasets.spacy_files import blank_pipeline
from spacy_ssa.formats.text import require_file
from spacy_ssa.model.bundle_names import BEST_FAMILY, MULTILINGUAL
from spacy_ssa.nn.hub import MULTILINGUAL_ENCODER
from spacy_ssa.pipeline.factories import FACTORIES
from spacy_ssa.pipeline.loading import load_pipeline, our_pipe

_RATE, _FINE_TUNING_RATE = 1e-3, 4e-4
_EPOCHS, _BATCH, _FEWEST_STEPS = 12, 256, 200


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe:
    """Where training starts: at most one of `model`, `encoder` and `config`.

    parser: The family to put on a bare `encoder`.
    settings: Overrides of the config, by dotted name.
    """

    model: str | None = None
    encoder: str | None = None
    config: Path | None = None
    parser: str | None = None
    lang: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if sum(map(bool, (self.model, self.encoder, self.config))) > 1:
            raise SsaError("--model, --encoder and --config each say where to start. Give one.")
        if self.parser not in (None, *FACTORIES):
            raise SsaError(f'There is no parser "{self.parser}". Choose {" or ".join(FACTORIES)}.')
        if self.parser and (self.model or self.config):
            raise SsaError("A model or a config brings its own parser. Leave --parser out.")


def start_pipeline(recipe: Recipe, n_words: int = 0) -> Language:
    """n_words: The size of the training data. A small set gets small batches, for enough steps."""
    tokens = min(max(n_words * _EPOCHS // _FEWEST_STEPS, 1), _BATCH) if n_words else _BATCH
    try:
        if recipe.config:
            require_file(recipe.config)
            settings = {**recipe.settings, **({"nlp.lang": recipe.lang} if recipe.lang else {})}
            config = load_config(recipe.config, settings, interpolate=True)
            return load_model_from_config(config, auto_fill=True)
        if recipe.model and recipe.model not in (*FACTORIES, MULTILINGUAL):
            nlp = load_pipeline(recipe.model)
            nlp.config = _with_training(nlp, _FINE_TUNING_RATE, tokens, recipe.settings)
            if any(not name.startswith("training.") for name in recipe.settings):
                raise SsaError('Of a trained model, only "training." settings can be changed.')
            return nlp
        nlp = blank_pipeline(recipe.lang or ("xx" if recipe.model == MULTILINGUAL else "en"))
        start: dict[str, Any] = {"pretrained": MULTILINGUAL} if recipe.model == MULTILINGUAL else {}
        if encoder := _bare_encoder(recipe):
            start = {"pretrained": None, "model": {"tok2vec": {"name": encoder}}}
        family = recipe.model if recipe.model in FACTORIES else recipe.parser
        nlp.add_pipe(FACTORIES[family or BEST_FAMILY], config=start)
        config = _with_training(
            nlp, _RATE if encoder else _FINE_TUNING_RATE, tokens, recipe.settings
        )
        return load_model_from_config(config, auto_fill=True)
    except ConfigValidationError as error:
        raise SsaError(f"{recipe.config or 'The settings'}: {str(error).strip()}") from error


def initialize(nlp: Language, recipe: Recipe, examples: Sequence[Example]) -> None:
    """Initialize what has no weights yet. Our pipe keeps any that it has, and gains new labels."""
    pipe = our_pipe(nlp, "to train")
    if nlp.path:
        pipe.initialize(lambda: examples)
        return
    sourced = get_sourced_components(load_config(recipe.config)) if recipe.config else {}
    kept = {*nlp.config["training"]["frozen_components"], *sourced}
    with nlp.select_pipes(disable=list(kept - {pipe.name})):
        nlp.initialize(lambda: examples)


def _bare_encoder(recipe: Recipe) -> str | None:
    """The multilingual model's weights may not fit a network whose settings the user changes."""
    if recipe.encoder or recipe.model or recipe.lang in (None, "en", "xx"):
        return recipe.encoder
    return MULTILINGUAL_ENCODER if any(".model." in name for name in recipe.settings) else None


def _with_training(nlp: Language, rate: float, tokens: int, settings: Mapping[str, Any]) -> Config:
    """Only our pipe learns. Those before it run, so that it sees docs as it will in use."""
    pipe = our_pipe(nlp, str(nlp.path))
    config = nlp.config.copy()
    config["corpora"] = {
        split: {
            "@readers": "spacy_ssa.Corpus.v1",
            "path": f"${{paths.{split}}}",
            "by_sentence": split == "train",
            "spans_key": pipe.spans_key,
        }
        for split in ("train", "dev")
    }
    sf1 = "sf1" if pipe.spans_key == "opinions" else f"{pipe.spans_key}_sf1"
    config["training"].update(
        max_epochs=_EPOCHS,
        max_steps=0,
        patience=0,
        accumulate_gradient=1,
        frozen_components=[name for name in nlp.pipe_names if name != pipe.name],
        annotating_components=nlp.pipe_names[: nlp.pipe_names.index(pipe.name)],
        batcher={"@batchers": "spacy_ssa.ByLength.v1", "tokens": tokens},
        optimizer={"@optimizers": "Adam.v1", "learn_rate": rate, "L2": 0.01, "grad_clip": 1.0},
        before_update={"@callbacks": "spacy_ssa.WarmupDecay.v1"},
        before_to_disk={"@callbacks": "spacy_ssa.ChooseThreshold.v1"},
        score_weights={**dict.fromkeys(config["training"]["score_weights"], 0.0), sf1: 1.0},
    )
    return Config().from_str(
        config.to_str(interpolate=False), interpolate=False, overrides=dict(settings)
    )
