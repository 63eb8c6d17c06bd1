"""The models in the package. These tests fetch their encoder."""

import re
import shutil
import unicodedata

import pytest
import spacy

from spacy_ssa import SsaError
from spacy_ssa.model.bundle_names import FOLDER, bundled_names
from spacy_ssa.model.bundles import read_bundle, write_bundle
from spacy_ssa.pipeline.factories import FACTORIES
from spacy_ssa.pipeline.loading import load_pipeline

FACTS = ["The parcel left the depot on Monday", "It contains two cables and a manual"] * 215


@pytest.fixture(scope="module", params=FACTORIES)
def nlp(request):
    return load_pipeline(request.param)


def summary(doc):
    return [
        (*(phrase and phrase.text for phrase in (o.holder, o.expression, o.target)), o.polarity)
        for o in doc._.opinions
    ]


MISREADS_SPOTLESS = pytest.mark.xfail(
    reason='The model card lists "spotless" among what the models get wrong.',
    raises=AssertionError,
    strict=True,
)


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
            "The room and the pool were clean.",
            [(None, "clean", "room", "Positive"), (None, "clean", "pool", "Positive")],
        ),
        pytest.param(
            "The room and the pool were spotless.",
            [(None, "spotless", "room", "Positive"), (None, "spotless", "pool", "Positive")],
            marks=MISREADS_SPOTLESS,
        ),
        ("The garden is not lovely.", [(None, "not lovely", "garden", "Negative")]),
        ("The parcel left the depot on Monday.", []),
    ],
)
def test_everyday_sentences(nlp, text, expected):
    assert summary(nlp(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The room was lovely.<br /><br />The staff were rude.",
        "<p>The room was <b>lovely</b>.</p><p>The staff were <i>rude</i>.</p>",
        "The room was lovely.the staff were rude.",
        "The room was **lovely**❤️but the staff were rude😡",
    ],
)
def test_pasted_text_gives_the_opinions_of_the_clean_text(nlp, text):
    doc = nlp(text)

    assert summary(doc) == summary(nlp("The room was lovely. The staff were rude.")) != []
    assert [text[slice(*o.expression.offsets[0])] for o in doc._.opinions] == ["lovely", "rude"]


def test_a_phrase_has_a_gap_where_markup_is(nlp):
    assert summary(nlp("The bed was <b>very</b> noisy.")) == [
        (None, "very noisy", "bed", "Negative")
    ]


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


def test_the_defaults_hear_complaints_that_are_told_plainly(nlp):
    texts = ["Long hours, low pay", "The pizza was cold", "I love it!", FACTS[0]]
    found = [doc._.opinions_overall.polarity for doc in nlp.pipe(texts)]

    assert found == ["Negative", "Negative", "Positive", "Neutral"]


@pytest.fixture(scope="module")
def accurate():
    nlp = spacy.blank("en")
    nlp.add_pipe("structured_sentiment", config={"pretrained": "accurate"})
    return nlp


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        ("Long hours, low pay", "Negative"),
        ("The pizza was cold", "Negative"),
        ("The room was spotless.", "Positive"),
        pytest.param("Spotless room", "Positive", marks=MISREADS_SPOTLESS),
        ("I love it!", "Positive"),
        (FACTS[0], "Neutral"),
    ],
)
def test_accurate_hears_complaints_that_are_told_plainly(accurate, text, polarity):
    assert accurate(text)._.opinions_overall.polarity == polarity


def test_each_is_small():
    sizes = [file.stat().st_size for file in FOLDER.glob("*/weights.safetensors")]

    assert len(sizes) == 6 and max(sizes) < 15_000_000


def test_fast_reads_everyday_sentences():
    nlp = spacy.blank("en")
    nlp.add_pipe("structured_sentiment", config={"pretrained": "fast"})

    assert summary(nlp("I loved the room, but the staff were rude. We left on Monday.")) == [
        ("I", "loved", "room", "Positive"),
        (None, "rude", "staff", "Negative"),
    ]


@pytest.mark.parametrize("is_sourced", [False, True])
def test_an_english_model_refuses_another_language(is_sourced):
    nlp = spacy.blank("nb")
    if is_sourced:
        nlp.add_pipe("structured_sentiment", source=load_pipeline("pointer"))
    else:
        nlp.add_pipe("structured_sentiment", config={"pretrained": "accurate"})
    with pytest.raises(SsaError, match='"multilingual".*--lang nb'):
        nlp("Rommet var fint.")


def test_another_encoder_is_refused(tiny_encoder):
    nlp = spacy.blank("en")
    nlp.add_pipe("structured_sentiment", config={"model": {"tok2vec": {"name": str(tiny_encoder)}}})
    with pytest.raises(SsaError, match="has other weights"):
        nlp("Great pool.")


@pytest.fixture(scope="module")
def packed(memorise, tiny_encoder, tmp_path_factory):
    """A model whose settings are not the defaults, and its bundle."""
    encoder = {"name": str(tiny_encoder), "rank": 4, "layer": 1, "pooling": "learned"}
    trained = memorise("perin", tok2vec=encoder, parser={"lstm": 32}, steps=60)
    folder = tmp_path_factory.mktemp("bundle")
    write_bundle(trained.pipeline[0][1].network, folder, languages=["en", "nb"], threshold=0.5)
    return trained, folder


def from_bundle(folder, lang="en", **model):
    nlp = spacy.blank(lang)
    nlp.add_pipe("structured_sentiment", config={"pretrained": str(folder), "model": model})
    return nlp


def test_a_bundle_brings_its_family_settings_and_languages(packed, examples):
    trained, folder = packed
    text = examples[0].text

    for nlp in (from_bundle(folder), from_bundle(folder, "nb"), load_pipeline(str(folder))):
        assert summary(nlp(text)) == summary(trained(text)) != []


def test_a_pipeline_from_a_bundle_reloads_without_it(packed, examples, tmp_path):
    nlp = from_bundle(shutil.copytree(packed[1], tmp_path / "bundle"))
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "bundle")
    text = examples[0].text

    assert spacy.load(tmp_path / "saved")(text)._.opinions == nlp(text)._.opinions != ()


def test_the_users_settings_win_over_the_bundles():
    nlp = from_bundle("en_pointer", parser={"beam_size": 2})

    assert summary(nlp("Great pool."))
    assert nlp.pipeline[0][1].network.parser.module.search.size == 2


def test_settings_of_the_other_family_are_refused(packed):
    with pytest.raises(SsaError, match="parser is perin.*beam_size"):
        from_bundle(packed[1], parser={"beam_size": 2})("Great pool.")


def test_a_changed_tokenizer_is_refused(packed, tiny_encoder, tmp_path):
    file = shutil.copytree(tiny_encoder, tmp_path / "encoder") / "tokenizer.json"
    file.write_text(file.read_text().replace('"awful"', '"awfully"'))
    with pytest.raises(SsaError, match="has another tokenizer"):
        from_bundle(packed[1], tok2vec={"name": str(file.parent)})("Great pool.")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("bundle.json", '{"version": 3, "new": 1}', "has format 3.*Upgrade spacy_ssa"),
        ("bundle.json", '{"version": 2, "lang', "bundle.json is damaged"),
        ("weights.safetensors", "", "weights.safetensors is damaged"),
    ],
)
def test_a_newer_or_damaged_bundle_is_refused(packed, tmp_path, name, content, message):
    (shutil.copytree(packed[1], tmp_path / "bundle") / name).write_text(content)
    with pytest.raises(SsaError, match=message):
        from_bundle(tmp_path / "bundle")("Great pool.")


@pytest.mark.parametrize("name", bundled_names())
def test_each_pins_its_encoder(name):
    bundle = read_bundle(name)

    assert re.fullmatch("[0-9a-f]{40}", bundle.model.encoder["revision"])
    assert bundle.tokenizer_hash
