import pickle

import pytest
import spacy
import torch

from spacy_ssa import SsaError
from spacy_ssa.export.exporting import export_pipeline
from spacy_ssa.pipeline.loading import our_pipe
from spacy_ssa.training.examples import to_examples


def vectors(nlp, texts):
    tok2vec = our_pipe(nlp, "").network.tok2vec
    return [torch.tensor(array) for array in tok2vec.predict(list(nlp.tokenizer.pipe(texts)))]


@pytest.fixture(scope="module")
def int8(tiny_models, tmp_path_factory):
    folder = tmp_path_factory.mktemp("int8")
    export_pipeline(str(tiny_models["pointer"]), folder, int8=True)
    return folder


def test_fp32_gives_the_same_opinions(memorise, tiny_encoder, examples, tmp_path):
    tok2vec = {"name": str(tiny_encoder), "rank": 4, "layer": "mix", "pooling": "learned"}
    nlp = memorise("perin", tok2vec=tok2vec, steps=40)
    nlp.to_disk(tmp_path / "torch")
    export_pipeline(str(tmp_path / "torch"), tmp_path / "onnx", int8=False)
    exported = spacy.load(tmp_path / "onnx")
    texts = ["", "unheard words " * 20, *(example.text for example in examples)]

    torch.testing.assert_close(vectors(exported, texts), vectors(nlp, texts), atol=1e-4, rtol=0)
    expected = [doc._.opinions for doc in nlp.pipe(texts)]
    assert [doc._.opinions for doc in exported.pipe(texts)] == expected
    assert any(expected)


def test_int8_still_knows_its_examples(int8, tiny_models, examples):
    nlp = spacy.load(int8)
    texts = [examples[0].text]
    (rounded,), (exact,) = vectors(nlp, texts), vectors(spacy.load(tiny_models["pointer"]), texts)

    assert 0.0001 < (rounded - exact).norm() / exact.norm() < 0.05
    assert nlp.evaluate(to_examples(examples, nlp, "opinions"))["sf1"] == 1
    assert pickle.loads(pickle.dumps(nlp))(texts[0])._.opinions == nlp(texts[0])._.opinions


def test_int8_does_not_depend_on_the_batch(int8, examples):
    nlp = spacy.load(int8)
    texts = ["The pool is rude.", "1 2 3 4 5", *(example.text for example in examples)]

    for text, together in zip(texts, vectors(nlp, texts), strict=True):
        assert torch.equal(vectors(nlp, [text])[0], together)


def test_an_exported_model_is_neither_trained_nor_exported(int8, examples, tmp_path):
    nlp = spacy.load(int8)
    with pytest.raises(SsaError, match="cannot learn"):
        nlp.update(to_examples(examples, nlp, "opinions"))
    with pytest.raises(SsaError, match="cannot be exported"):
        export_pipeline(str(int8), tmp_path, int8=False)


def test_it_replaces_neither_the_model_nor_other_files(tiny_model, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(SsaError, match="is not a saved pipeline"):
        export_pipeline(str(tiny_model), tmp_path, int8=False)
    with pytest.raises(SsaError, match="is the model itself"):
        export_pipeline(str(tiny_model), tiny_model, int8=False)
