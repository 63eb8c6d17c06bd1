"""The models in the package. These tests fetch their encoder."""

import unicodedata

import pytest
import spacy

from spacy_ssa import SsaError
from spacy_ssa.model.bundles import FOLDER, write_bundle
from spacy_ssa.pipeline.factories import FACTORIES
from spacy_ssa.pipeline.predictor import load_pipeline

FACTS = ["The parcel left the depot on Monday", "It contains two cables and a manual"] * 215


@pytest.fixture(scope="module", params=FACTORIES)
def nlp(request):
    return load_pipeline(request.param)


def summary(doc):
    return [
        (*(phrase and phrase.text for phrase in (o.holder, o.expression, o.target)), o.polarity)
        for o in doc._.opinions
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "I loved the room, but the staff were rude.",
            [("I", "loved", "room", "Positive"), (None, "rude", "staff", "Negative")],
        ),
        (
            "The lens is sharp but the strap is flimsy.",
            [(None, "sharp", "lens", "Positive"), (None, "flimsy", "strap", "Negative")],
        ),
        (
            "The strap is flimsy but the lens is sharp.",
            [(None, "flimsy", "strap", "Negative"), (None, "sharp", "lens", "Positive")],
        ),
        (
            "The room and the pool were spotless.",
            [(None, "spotless", "room", "Positive"), (None, "spotless", "pool", "Positive")],
        ),
        ("The garden is not lovely.", [(None, "not lovely", "garden", "Negative")]),
        ("The parcel left the depot on Monday.", []),
    ],
)
def test_everyday_sentences(nlp, text, expected):
    assert summary(nlp(text)) == expected


def test_a_negation_stays_in_its_sentence(nlp):
    assert summary(nlp("I would not. Lovely garden."))[-1] == (None, "Lovely", "garden", "Positive")


@pytest.mark.parametrize("between", [". ", " "])
def test_the_last_opinion_of_a_long_text_is_found(nlp, between):
    text = between.join([*FACTS, "The zip is awful."])
    last = nlp(text)._.opinions[-1]

    assert (last.target.text, last.polarity) == ("zip", "Negative")
    assert last.expression.offsets == ((len(text) - 6, len(text) - 1),)


def test_composed_and_decomposed_accents_read_alike(nlp):
    text = "  Café’s Wi‑Fi:\tawful!!\r\nBeds,  lovely 😍"
    for form in ("NFC", "NFD"):
        found = nlp(unicodedata.normalize(form, text))._.opinions
        assert [opinion.polarity for opinion in found] == ["Negative", "Positive"]


def test_saving_needs_no_call_first_and_keeps_the_opinions(nlp, tmp_path):
    fresh = spacy.blank("en")
    pipe = fresh.add_pipe(nlp.pipe_names[0])
    assert not pipe.network.width
    fresh.to_disk(tmp_path)
    gone = {f"components.{pipe.name}.model.tok2vec.name": "/no/such/encoder"}

    assert (
        spacy.load(tmp_path, config=gone)("Great pool.")._.opinions == nlp("Great pool.")._.opinions
    )


def test_each_is_small():
    sizes = [file.stat().st_size for file in FOLDER.glob("*/weights.safetensors")]

    assert len(sizes) == 2 and max(sizes) <= 8_000_000


@pytest.mark.parametrize("is_sourced", [False, True])
def test_another_language_is_refused(is_sourced):
    nlp = spacy.blank("nb")
    nlp.add_pipe("structured_sentiment", source=load_pipeline("pointer") if is_sourced else None)
    with pytest.raises(SsaError, match="--lang nb"):
        nlp("Rommet var fint.")


def test_another_encoder_is_refused(tiny_encoder):
    nlp = spacy.blank("en")
    nlp.add_pipe("structured_sentiment", config={"model": {"tok2vec": {"name": str(tiny_encoder)}}})
    with pytest.raises(SsaError, match="has other weights"):
        nlp("Great pool.")


def test_a_bundle_gives_what_the_trained_model_gave(memorise, tiny_encoder, examples, tmp_path):
    trained = memorise("perin", tok2vec={"name": str(tiny_encoder), "rank": 4}, steps=50)
    write_bundle(trained.pipeline[0][1].network, tmp_path / "bundle", lang="en", threshold=0.5)
    nlp = spacy.blank("en")
    config = {
        "pretrained": str(tmp_path / "bundle"),
        "model": {"tok2vec": {"name": str(tiny_encoder)}},
    }
    nlp.add_pipe(FACTORIES["perin"], config=config)

    assert summary(nlp(examples[0].text)) == summary(trained(examples[0].text)) != []
