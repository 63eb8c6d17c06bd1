"""The multilingual models in the package. These tests fetch their encoder."""

import json
import warnings

import pytest
import spacy
from typer.testing import CliRunner

from spacy_ssa.cli.main import app
from spacy_ssa.datasets.spacy_files import blank_pipeline
from spacy_ssa.pipeline.factories import FACTORIES
from spacy_ssa.pipeline.predictor import Predictor
from spacy_ssa.training.recipe import Recipe, start_pipeline

# Each text praises its first target, and complains of its second.
TEXTS = {
    "de": ("Das Zimmer war schön, aber das Personal war unfreundlich.", "Zimmer", "Personal"),
    "fr": ("L'hôtel est magnifique, mais le service est lent.", "hôtel", "service"),
    "it": ("La camera era bellissima, ma la colazione era pessima.", "camera", "colazione"),
    "zh": ("房间很干净，但是早餐很难吃。", "房间", "早餐"),
    "ja": ("部屋はきれいでしたが、朝食はまずかったです。", "部屋", "朝食"),
}


@pytest.fixture(scope="module", params=FACTORIES)
def german(request):
    nlp = spacy.blank("de")
    nlp.add_pipe(FACTORIES[request.param])
    return nlp


@pytest.mark.parametrize("lang", TEXTS)
def test_a_pipeline_that_is_not_english_works_at_once(german, lang):
    text, praised, blamed = TEXTS[lang]
    nlp = blank_pipeline(lang)
    nlp.add_pipe(german.pipe_names[0], source=german)
    with warnings.catch_warnings(action="error"):
        found = nlp(text)._.opinions

    assert [opinion.polarity for opinion in found] == ["Positive", "Negative"]
    assert found[0].target.text.endswith(praised) and found[1].target.text.endswith(blamed)


def test_an_unlisted_language_gets_one_warning():
    nlp = spacy.blank("sv")
    nlp.add_pipe("structured_sentiment")
    with pytest.warns(UserWarning, match='not trained on the language "sv"') as caught:
        found = [nlp("Rummet var smutsigt.")._.opinions_overall.polarity for _ in range(2)]

    assert (len(caught), found) == (1, ["Negative"] * 2)


@pytest.mark.parametrize(
    ("lang", "config", "bundle"),
    [
        ("en", {}, "en_pointer"),
        ("en", {"pretrained": "multilingual"}, "xx_pointer"),
        ("xx", {}, "xx_pointer"),
        ("xx", {"model": {"tok2vec": {"name": "copy/of/e5"}}}, "en_pointer"),
    ],
)
def test_the_language_chooses_the_bundle(lang, config, bundle):
    assert spacy.blank(lang).add_pipe("structured_sentiment", config=config).pretrained == bundle


def test_a_pipeline_of_no_language_borrows_a_texts_tokenizer():
    text = TEXTS["fr"][0]
    (found,) = Predictor.load("multilingual").extract([text], "fr")

    assert text[slice(*found[0].target[0])] == "hôtel"


@pytest.mark.parametrize(
    ("recipe", "lang", "bundle"),
    [
        (Recipe(lang="de"), "de", "xx_perin"),
        (Recipe(lang="de", parser="pointer"), "de", "xx_pointer"),
        (Recipe(lang="en", model="multilingual"), "en", "xx_perin"),
        (
            Recipe(
                lang="de", settings={"components.structured_sentiment_perin.model.parser.lstm": 8}
            ),
            "de",
            None,
        ),
    ],
)
def test_where_training_starts(recipe, lang, bundle):
    nlp = start_pipeline(recipe)

    assert (nlp.lang, nlp.pipeline[0][1].pretrained) == (lang, bundle)


def test_train_and_evaluate_tell_the_language_of_a_sheet(tmp_path):
    sheet, model = tmp_path / "labels.csv", tmp_path / "model"
    rows = "".join(f"Das Zimmer {n} war leider schmutzig.,schmutzig,Negative\n" for n in range(9))
    sheet.write_text(f"text,expression,polarity\n{rows}", "utf-8")

    def run(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)

    assert 'in "de"' in run("train", sheet, "--output", model, "--epochs", 0).output
    assert json.loads((model / "meta.json").read_text())["lang"] == "de"
    assert 'in "de"' in run("evaluate", sheet).stderr
