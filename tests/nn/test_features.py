import json

import pytest
import torch

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.indexed import Words
from spacy_ssa.nn.characters import CharacterCNN, CharacterGRU
from spacy_ssa.nn.features import Concatenation, Sum, WordEmbedding


def words(text):
    tokens = tuple(text.split())
    lemmas, tags = tuple(map(str.lower, tokens)), tuple(str(len(token)) for token in tokens)
    return Words(tokens, (True,) * len(tokens), lemmas, tags)


TRAIN = [words("the soup was cold"), words("the Bread was superb")]
ENCODERS = {
    "word": lambda: WordEmbedding(width=6),
    "lemma": lambda: WordEmbedding(width=6, attribute="lemma"),
    "tag": lambda: WordEmbedding(width=6, attribute="tag"),
    "cnn": lambda: CharacterCNN(width=6, character_width=4),
    "gru": lambda: CharacterGRU(width=6, character_width=4, hidden=5),
    "sum": lambda: Sum([WordEmbedding(width=6), CharacterGRU(width=6)]),
    "concatenation": lambda: Concatenation([WordEmbedding(width=2), CharacterCNN(width=4)]),
}


def prepared(encoder):
    torch.manual_seed(0)
    encoder.prepare(TRAIN)
    return encoder.eval()


def reloaded(encoder, blank):
    blank.restore(json.loads(json.dumps(encoder.describe())))
    blank.load_state_dict(encoder.state_dict())
    return blank.eval()


@pytest.mark.parametrize("make", ENCODERS.values(), ids=ENCODERS)
def test_vectors_survive_saving_and_batching(make):
    encoder, short = prepared(make()), words("a cold 🍜")
    batch = reloaded(encoder, make())([words("the soup was " + "so" * 5000), short])

    assert batch.shape == (2, 4, encoder.width)
    assert not torch.equal(batch[0, 0], batch[0, 1])
    torch.testing.assert_close(batch[1:, :3], encoder([short]))


@pytest.mark.parametrize("make", ENCODERS.values(), ids=ENCODERS)
def test_every_weight_learns_under_autocast(make):
    encoder = prepared(make()).train()
    with torch.autocast("cpu", torch.bfloat16):
        encoder(TRAIN)[..., ::2].sum().backward()

    assert all(
        weight.grad.any() and weight.grad.isfinite().all() for weight in encoder.parameters()
    )


def test_only_singletons_become_unknown_and_only_in_training():
    encoder = prepared(WordEmbedding(width=3, singleton_dropout=1))
    sentence = [words("the soup zebra")]
    the, soup, unknown = encoder(sentence)[0]

    assert not torch.equal(soup, unknown)
    torch.testing.assert_close(encoder.train()(sentence)[0], torch.stack([the, unknown, unknown]))


def test_pretrained_vectors_cover_unseen_words_and_outlive_their_file(tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("3 2\ntea 1 2\nzebra 3 4\nsoup 5 6\n")
    encoder = prepared(WordEmbedding(width=2, vectors=path, n_frozen=1))
    path.unlink()
    encoder = reloaded(encoder, WordEmbedding(width=2, vectors=path))
    tea, soup, zebra, unknown = encoder([words("Tea soup zebra yak")])[0].tolist()

    assert (tea, soup, zebra) == ([1, 2], [5, 6], unknown)


def test_combinations_pass_on_rate_scales():
    class Slow(WordEmbedding):
        def rate_scales(self):
            return {self.learned: 0.1}

    slow = Slow(width=2)
    encoder = prepared(Concatenation([Sum([slow, WordEmbedding(width=2)]), CharacterCNN()]))

    assert encoder.rate_scales() == {slow.learned: 0.1}


@pytest.mark.parametrize("attribute", ["lemma", "tag"])
def test_absent_annotation_is_explained(attribute):
    encoder = prepared(WordEmbedding(width=2, attribute=attribute))
    for use in (encoder, encoder.prepare):
        with pytest.raises(SsaError, match=f'embeds {attribute}s, but "Hi" has none.*CoNLL-U'):
            use([Words(("Hi",), (False,))])


def test_bad_settings_are_explained():
    with pytest.raises(SsaError, match='no attribute "pos". Choose word, lemma or tag'):
        WordEmbedding(width=2, attribute="pos")
    with pytest.raises(SsaError, match="has no parts"):
        Concatenation([])
    with pytest.raises(SsaError, match="widths 2, 3 cannot be summed"):
        _ = Sum([WordEmbedding(width=2), WordEmbedding(width=3)]).width
    with pytest.raises(SsaError, match="has 2 parts, but the config gives 1"):
        reloaded(prepared(ENCODERS["sum"]()), Sum([WordEmbedding(width=6)]))
