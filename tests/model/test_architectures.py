"""Any `tok2vec` fits: each learns the examples, and gives the same after saving."""

import pytest
import spacy
import torch
from thinc.api import Adam, PyTorchShim

from spacy_ssa import SsaError
from spacy_ssa.training.examples import to_examples
from spacy_ssa.training.schedules import WarmupDecay

POOLING = {"@layers": "reduce_mean.v1"}
CNN = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "width": 32,
    "depth": 1,
    "embed_size": 200,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": False,
    "pretrained_vectors": None,
}


def ours(architecture, **settings):
    return {"@architectures": f"spacy_ssa.{architecture}.v1", **settings}


def stock(architecture, **settings):
    return {"@architectures": f"spacy-transformers.{architecture}", **settings}


def setups(name):
    """For each case, the pipe to put before ours, if any, and our `tok2vec`."""
    spans = {
        "get_spans": {
            "@span_getters": "spacy-transformers.strided_spans.v1",
            "window": 32,
            "stride": 24,
        },
        "tokenizer_config": {"use_fast": True},
        "transformer_config": {},
    }
    transformer = ours("TransformerEncoder", name=name)
    parts = {
        "transformer": {**transformer, "layer": -2, "frozen": True},
        "word": ours("WordEmbedding", width=16),
        "lemma": ours("WordEmbedding", width=16, attribute="lemma"),
        "character": ours("CharacterCNN", width=16),
    }
    added = {
        "transformer": {**transformer, "layer": "mix", "pooling": "learned"},
        "character": ours("CharacterGRU", width=32, character_width=8, hidden=8),
    }
    return {
        "cnn": (None, CNN),
        "stock inline": (None, stock("Tok2VecTransformer.v3", name=name, pooling=POOLING, **spans)),
        "stock listener": (
            ("transformer", stock("TransformerModel.v3", name=name, **spans)),
            stock("TransformerListener.v1", pooling=POOLING),
        ),
        "ours shared": (
            ("tok2vec", transformer),
            {"@architectures": "spacy.Tok2VecListener.v1", "width": 32, "upstream": "*"},
        ),
        "adapters": (None, {**transformer, "rank": 4}),
        "concatenated": (None, ours("Concatenate", parts=parts, without=["lemma"])),
        "added": (None, ours("Add", parts=added)),
        "lemmas": (None, parts["lemma"]),
    }


@pytest.mark.parametrize(
    ("case", "family"),
    [
        *((case, "perin") for case in setups("") if case != "lemmas"),
        *((case, "pointer") for case in ("cnn", "stock inline", "stock listener")),
    ],
)
def test_it_learns_and_reloads(case, family, memorise, examples, tiny_encoder, tmp_path):
    upstream, tok2vec = setups(str(tiny_encoder))[case]
    nlp = spacy.blank("en")
    if upstream:
        nlp.add_pipe(upstream[0], config={"model": upstream[1]})
    memorise(family, nlp=nlp, tok2vec=tok2vec, steps=50).to_disk(tmp_path)
    texts = ["", *(example.text for example in examples)]

    assert nlp.evaluate(to_examples(examples, nlp, "opinions"))["sf1"] > 0.8
    reloaded = spacy.load(tmp_path).pipe(texts)
    assert [doc._.opinions for doc in reloaded] == [doc._.opinions for doc in nlp.pipe(texts)]
    assert nlp("")._.opinions == ()


def stock_weights(nlp):
    layers = (layer for _, pipe in nlp.pipeline for layer in pipe.model.walk())
    (shim,) = (shim for layer in layers for shim in layer.shims if isinstance(shim, PyTorchShim))
    return torch.cat([weight.detach().flatten() for weight in shim._model.parameters()])


@pytest.mark.parametrize("case", ["stock inline", "stock listener"])
@pytest.mark.parametrize(("share", "rate"), [(None, 1e-4), (0.05, 5e-4)])
def test_a_stock_encoder_learns_at_its_own_rate_and_warms_up(
    case, share, rate, memorise, examples, tiny_encoder
):
    upstream, tok2vec = setups(str(tiny_encoder))[case]
    nlp = spacy.blank("en")
    if upstream:
        nlp.add_pipe(upstream[0], config={"model": upstream[1]})
    memorise("perin", nlp=nlp, tok2vec=tok2vec, steps=2, encoder_rate=share)
    before = stock_weights(nlp)
    WarmupDecay(0.25)(nlp, {"step": 0, "n_steps": 4})
    nlp.update(to_examples(examples, nlp, "opinions"), sgd=False)
    for _, pipe in nlp.pipeline:
        pipe.finish_update(Adam(0.01, L2=0.0))

    # Adam's first step moves a weight by the rate, which the warm-up halves.
    assert float((stock_weights(nlp) - before).abs().max()) == pytest.approx(rate / 2, rel=0.02)


def test_missing_lemmas_are_an_error(memorise):
    with pytest.raises(SsaError, match="embeds lemmas"):
        memorise("pointer", tok2vec=setups("")["lemmas"][1])
