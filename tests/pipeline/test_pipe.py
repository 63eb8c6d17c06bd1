"""The contract that both parser families keep."""

import math
import pickle
import shutil
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import spacy
import srsly
import torch
from spacy.training import Example
from thinc.api import Adam

from spacy_ssa import SsaError
from spacy_ssa.core.offsets import shift
from spacy_ssa.doc.span_group import read_opinions
from spacy_ssa.pipeline.factories import FACTORIES
from spacy_ssa.training.examples import to_examples

BLANK = ["", " ", "\n", "\u200b"]
ZIP = "The zip is awful."


@pytest.fixture(params=FACTORIES)
def family(request):
    return request.param


@pytest.fixture
def nlp(family, tiny_models):
    return spacy.load(tiny_models[family])


@pytest.fixture
def texts(examples):
    return [example.text for example in examples]


def unscored(doc):
    return tuple(replace(opinion, score=None) for opinion in read_opinions(doc))


def all_of(docs):
    return [doc._.opinions for doc in docs]


def test_it_learns_its_examples(nlp, examples, texts):
    assert [unscored(doc) for doc in nlp.pipe(texts)] == [e.opinions for e in examples]
    assert nlp.evaluate(to_examples(examples, nlp, "opinions"))["sf1"] == 1


def test_a_text_gives_the_same_alone_in_a_batch_and_twice(nlp, texts):
    assert all_of(nlp.pipe(texts * 2)) == all_of(map(nlp, texts)) * 2


def test_opinions_survive_bytes_and_pickling(nlp, texts):
    fresh = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    expected = all_of(nlp.pipe(texts))

    assert all_of(fresh.pipe(texts)) == expected
    assert all_of(pickle.loads(pickle.dumps(nlp)).pipe(texts)) == expected


def test_a_saved_pipeline_needs_nothing_else(family, tiny_models, texts):
    gone = {f"components.{FACTORIES[family]}.model.tok2vec.name": "/no/such/encoder"}

    assert spacy.load(tiny_models[family], config=gone)(texts[0])._.opinions


def test_blank_texts_hold_no_opinions(nlp):
    assert all_of(map(nlp, BLANK)) == all_of(nlp.pipe(BLANK)) == [()] * len(BLANK)
    assert all_of(nlp.pipe([*BLANK, "👍", ZIP]))[-1] == nlp(ZIP)._.opinions


@pytest.mark.parametrize("batch", [[""], BLANK, ["👍"], [*BLANK, "Great", "\u0301"]])
def test_odd_texts_give_a_finite_loss(nlp, batch):
    examples = [Example(nlp.make_doc(text), nlp.make_doc(text)) for text in batch]
    for example in examples:
        example.reference._.opinions = []

    assert all(map(math.isfinite, nlp.update(examples).values()))


@pytest.mark.parametrize(
    "before", ["The train leaves at nine. " * 400, "Go. " + "x" * 6000 + " ", "Go." + "\n" * 1000]
)
def test_an_opinion_is_found_after_anything(nlp, before):
    (expected,) = read_opinions(nlp(ZIP))
    moved = expected.map_phrases(lambda offsets: shift(offsets, len(before)))

    assert read_opinions(nlp(before + ZIP))[-1] == moved


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_offsets_point_into_the_unchanged_text(nlp, form):
    text = unicodedata.normalize(form, "  Café’s Wi‑Fi:\tawful!!\r\nThe zip  is awful. 😍")
    doc = nlp(text)

    assert doc.text == text
    assert doc._.opinions
    for opinion in doc._.opinions:
        for phrase in filter(None, (opinion.holder, opinion.target, opinion.expression)):
            assert [text[a:b] for a, b in phrase.offsets] == [s.text.strip() for s in phrase.spans]


def test_threads_and_processes_give_the_same(nlp, texts):
    n_threads = torch.get_num_threads()
    torch.set_num_threads(2)
    expected = all_of(nlp.pipe(texts * 3))
    forked = all_of(nlp.pipe(texts * 3, n_process=2, batch_size=4))
    torch.set_num_threads(n_threads)
    with ThreadPoolExecutor(8) as pool:
        assert all_of(pool.map(nlp, texts * 3)) == forked == expected


def test_a_memory_zone_leaves_nothing_behind(nlp):
    nlp(ZIP)
    n_strings = len(nlp.vocab.strings)
    for code in range(3):
        with nlp.memory_zone():
            doc = nlp(f"Order AZ{code}. {ZIP}")
            assert str(doc._.opinions[-1].target) == "The zip"
            assert not doc.tensor.size and not doc.user_data

    assert len(nlp.vocab.strings) == n_strings


def test_sourcing_it_changes_nobody_elses_output(nlp, family):
    other = spacy.blank("en")
    other.add_pipe("sentencizer", config={"punct_chars": [";"]})
    other.add_pipe("entity_ruler").add_patterns([{"label": "PART", "pattern": "zip"}])
    text = f"The train leaves at nine; {ZIP}"
    expected = other(text).to_json()
    other.add_pipe(FACTORIES[family], source=nlp)
    doc = other(text)

    assert [str(opinion.target) for opinion in list(doc.sents)[1]._.opinions] == ["The zip"]
    assert {key: value for key, value in doc.to_json().items() if key != "spans"} == expected


@pytest.mark.parametrize("key", ["opinions", "second"])
def test_the_later_pipe_wins_unless_it_has_its_own_key(tiny_models, key):
    nlp = spacy.load(tiny_models["pointer"])
    settings = {f"components.{FACTORIES['perin']}.spans_key": key}
    later = spacy.load(tiny_models["perin"], config=settings)
    first, second = nlp(ZIP)._.opinions, later(ZIP)._.get(key)
    nlp.add_pipe(FACTORIES["perin"], source=later)

    assert nlp(ZIP)._.get(key) == second
    assert nlp(ZIP)._.opinions == (second if key == "opinions" else first)


def test_a_later_pipe_that_merges_tokens_gets_a_warning(nlp):
    nlp.add_pipe("merge_entities")
    with pytest.warns(UserWarning, match='"merge_entities" changes tokens'):
        nlp(ZIP)


def test_the_threshold_is_saved_and_can_be_overridden(nlp, family, tmp_path):
    name = FACTORIES[family]
    nlp.get_pipe(name).threshold = 0.41
    nlp.to_disk(tmp_path)
    overridden = spacy.load(tmp_path, config={f"components.{name}.threshold": 0.75})

    assert spacy.load(tmp_path).get_pipe(name).threshold == 0.41
    assert overridden.get_pipe(name).threshold == 0.75
    with pytest.raises(SsaError, match="from 0 to 1"):
        nlp.get_pipe(name).threshold = 50


def test_new_labels_leave_what_was_learned(nlp, family, examples, texts):
    opinion = replace(examples[1].opinions[0], polarity="Angry", intensity="Strong")
    batch = to_examples([replace(examples[1], opinions=(opinion,))], nlp, "opinions")
    nlp.initialize(lambda: batch)

    assert nlp.get_pipe(FACTORIES[family]).labels == ("Negative", "Positive", "Angry")
    assert [o.polarity for o in nlp(texts[0])._.opinions] == ["Positive", "Negative"]
    for _ in range(60):
        nlp.update(batch)
    assert [(o.polarity, o.intensity) for o in nlp(ZIP)._.opinions] == [("Angry", "Strong")]


def test_an_untrained_pipe_does_not_guess(memorise, family):
    with pytest.raises(SsaError, match="is untrained"):
        memorise(family, steps=0)(ZIP)


def test_gold_without_annotation_is_refused(nlp):
    with pytest.raises(SsaError, match="is not annotated"):
        nlp.update([Example(nlp.make_doc(ZIP), nlp.make_doc(ZIP))])


def test_a_damaged_or_newer_pipe_is_named(tiny_model, tmp_path):
    pipe = shutil.copytree(tiny_model, tmp_path / "model") / FACTORIES["perin"]
    (pipe / "parser.safetensors").write_bytes(b"cut")
    with pytest.raises(SsaError, match="is damaged"):
        spacy.load(pipe.parent)
    srsly.write_json(pipe / "cfg", {"version": 3})
    with pytest.raises(SsaError, match="Upgrade"):
        spacy.load(pipe.parent)


def test_saving_leaves_a_folders_other_files(nlp, tmp_path):
    for name in ("notes.txt", "mine.safetensors", "tok2vec"):
        (tmp_path / name).write_text("mine")
    pipe = nlp.pipeline[0][1]
    pipe.to_disk(tmp_path)
    pipe.from_disk(tmp_path)

    assert {file.name for file in tmp_path.iterdir() if file.stat().st_size == 4} == {
        "notes.txt",
        "mine.safetensors",
    }


def test_trained_weights_warm_up_to_a_safe_rate_without_a_schedule(nlp, examples):
    def weights():
        return torch.cat([w.flatten() for w in pipe.network.parser.weights().values()])

    pipe = nlp.pipeline[0][1]
    before = weights()
    nlp.update(to_examples(examples, nlp, "opinions"), sgd=Adam(0.001, L2=0.0))

    assert float((weights() - before).abs().max()) == pytest.approx(5e-4 / 20, rel=0.1)


def test_a_sentence_that_occurs_again_is_encoded_once(tiny_model, examples):
    nlp, text, read = spacy.load(tiny_model), examples[0].text, []
    encoder = nlp.pipeline[0][1].network.transformer
    encoder.register_forward_pre_hook(lambda _, inputs: read.extend(inputs[0]))
    alone, twice = nlp.pipe([text, f"{text} {text}"])

    assert len(read) == 1
    assert len(twice._.opinions) == 2 * len(alone._.opinions) == 4
