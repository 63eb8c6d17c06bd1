import re
from contextlib import nullcontext
from dataclasses import replace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ssa.core.indexed import Words
from spacy_ssa.nn.blas import OnNumpy
from spacy_ssa.nn.gelu import STEP, InSteps
from spacy_ssa.nn.hub import load_transformer
from spacy_ssa.nn.packed import can_pack, run_packed
from spacy_ssa.nn.transformer import TransformerEncoder, TransformerSettings

DEFAULTS = TransformerSettings(
    name="",
    layer=-1,
    pooling="mean",
    frozen=False,
    frozen_layers=0,
    rank=0,
    rate=0.1,
    layer_decay=1,
    weight_decay=0,
)


def words(text):
    return Words(tuple(text.split()), (True,) * len(text.split()))


@pytest.fixture(scope="module")
def make(tiny_encoder):
    def build(**changes):
        encoder = TransformerEncoder(replace(DEFAULTS, name=str(tiny_encoder), **changes))
        encoder.prepare([])
        return encoder.eval()

    return build


@pytest.fixture(scope="module")
def pieces(tiny_encoder):
    return load_transformer(str(tiny_encoder), -1)[1]


@pytest.mark.parametrize("layer", [-1, -2])
def test_a_word_is_the_mean_of_its_pieces_in_that_layer(make, tiny_encoder, layer):
    from transformers import AutoModel, AutoTokenizer

    inputs = AutoTokenizer.from_pretrained(tiny_encoder)("the zips", return_tensors="pt")
    output = AutoModel.from_pretrained(tiny_encoder)(**inputs, output_hidden_states=True)
    _, the, zip_, s, _ = output.hidden_states[layer][0]
    found = make(layer=layer)([words("the zips"), words("a much longer sentence")])[0, :2]

    torch.testing.assert_close(found, torch.stack([the, (zip_ + s) / 2]))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.lists(st.lists(st.sampled_from(["zip", "a", "qqq"]), min_size=1, max_size=150), max_size=3)
)
def test_every_piece_is_linked_to_its_word_in_any_window(pieces, sentences):
    links = pieces.align([words(" ".join(sentence)) for sentence in sentences])
    ids = [piece for window in links.windows for piece in window]
    found = {}
    for piece, number, word in zip(links.pieces, links.sentences, links.words, strict=True):
        found.setdefault((number, word), []).append(ids[piece])

    assert all(len(window) <= pieces.max_pieces for window in links.windows)
    assert found == {
        (number, place): list(pieces.align([words(word)]).windows[0][1:-1])
        for number, sentence in enumerate(sentences)
        for place, word in enumerate(sentence)
    }


def test_special_tokens_in_the_text_are_text(pieces):
    (window,) = pieces.align([words("[SEP]")]).windows

    assert window.count(window[-1]) == 1


def test_a_frozen_transformer_runs_once_for_each_sentence(make):
    encoder, calls = make(frozen=True, layer="mix").train(), []
    encoder.model.embeddings.register_forward_hook(lambda *_: calls.append(1))
    for _ in range(3):
        encoder([words("the zip")]).sum().backward()

    assert len(calls) == 1
    assert encoder.mix.scores.grad is not None
    assert all(weight.grad is None for weight in encoder.model.parameters())


def test_merged_adapters_give_the_same_vectors(make):
    encoder, batch = make(rank=2), [words("the zip")]
    untouched = encoder(batch)
    for weight in encoder.adapters.up.values():
        torch.nn.init.normal_(weight, std=0.1)
    adapted = encoder(batch)
    encoder.merge_adapters()

    assert not torch.allclose(adapted, untouched, atol=0.01)
    torch.testing.assert_close(encoder(batch), adapted)


def test_lower_layers_learn_slower_and_embeddings_not_at_all(make):
    encoder = make(layer_decay=0.5)
    scales, layers = encoder.rate_scales(), encoder.model.encoder.layer

    assert [scales[layer.output.dense.weight] for layer in layers] == [0.05, 0.1]
    assert not any(weight.requires_grad for weight in encoder.model.embeddings.parameters())


@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta", "camembert"])
@pytest.mark.parametrize("blas", [nullcontext, OnNumpy])
def test_packed_windows_give_the_states_and_gradients_of_single_ones(kind, blas):
    from transformers import AutoConfig, AutoModel

    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 24}
    config = AutoConfig.for_model(kind, vocab_size=20, num_hidden_layers=2, **sizes)
    model = AutoModel.from_config(config).eval()
    windows, weights = [(4, 5, 6), (7, 8, 9, 10, 11), (12,)], list(model.encoder.parameters())
    outputs = (model(torch.tensor([window]), output_hidden_states=True) for window in windows)
    expected = torch.cat([torch.stack(output.hidden_states, dim=2)[0] for output in outputs])
    with blas():
        found = run_packed(model, windows, all_layers=True)
    direction = torch.randn_like(found)

    assert can_pack(model)
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(
        *(torch.autograd.grad(states, weights, direction) for states in (found, expected))
    )


@pytest.mark.parametrize("shape", [(3, 5, 7), (2, STEP // 2), (STEP + 1,)])
def test_gelu_in_steps_gives_the_same_values_and_gradients(shape):
    torch.manual_seed(0)
    inputs, direction = torch.randn(shape, requires_grad=True), torch.randn(shape)
    expected, found = torch.nn.GELU()(inputs), InSteps(torch.nn.GELU())(inputs)

    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(
        *(torch.autograd.grad(outputs, inputs, direction) for outputs in (found, expected))
    )


def test_sentences_of_many_lengths_share_one_gelu_kernel(make):
    encoder = make()
    with torch.profiler.profile(record_shapes=True) as profile:
        for length in range(1, 10):
            encoder([words("zip " * length)])

    assert {e.input_shapes[0][0] for e in profile.events() if e.name == "aten::gelu"} == {STEP}


def test_another_kind_of_transformer_runs_padded(tiny_encoder, tmp_path):
    from transformers import AutoTokenizer, DistilBertConfig, DistilBertModel

    AutoTokenizer.from_pretrained(tiny_encoder).save_pretrained(tmp_path)
    config = DistilBertConfig(vocab_size=200, dim=16, n_layers=1, n_heads=2, hidden_dim=24)
    DistilBertModel(config).save_pretrained(tmp_path)
    encoder = TransformerEncoder(replace(DEFAULTS, name=str(tmp_path)))
    encoder.prepare([])
    together = encoder.eval()([words("the zip"), words("a much longer sentence")])
    restored = TransformerEncoder(encoder.settings)
    restored.restore(encoder.describe())
    restored.load_state_dict(encoder.state_dict())

    assert not can_pack(encoder.model)
    torch.testing.assert_close(together[:1, :2], restored.eval()([words("the zip")]))


@pytest.mark.parametrize("rank", [0, 2])
def test_frozen_layers_do_not_learn(make, rank):
    weights = make(frozen_layers=1, rank=rank).named_parameters()
    learners = [name for name, weight in weights if weight.requires_grad]

    assert learners
    assert all(re.search(r"layer.1", name) for name in learners)
