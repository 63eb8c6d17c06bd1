import copy
from dataclasses import replace

import pytest
import torch

from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.indexed import TokenOpinion, TokenSentence
from spacy_ssa.nn.parser import Labels, token_mask
from spacy_ssa.parsers.pointer.family import PointerFamily

WIDTH = 16
SIZES = ("lstm_width", "decoder_input_width", "decoder_width", "arc_width", "label_width")
PAPER = {
    "inside_labels": False,
    "repeated_labels": True,
    "residual": False,
    "max_distance": 0,
    "mask_illegal": False,
    "tagger_influence": 0,
    "beam_size": 5,
    "move_penalty": 0,
    "mend": False,
}
GOOD = {"polarity": "Positive", "intensity": "Strong"}
BAD = {"polarity": "Negative", "intensity": "Standard"}
GOLD = [
    TokenSentence(
        7,
        (
            TokenOpinion(holder=(0,), target=(2, 3), expression=(1,), **GOOD),
            TokenOpinion(target=(2, 3), expression=(4, 6), **BAD),
        ),
    ),
    TokenSentence(4, tuple(TokenOpinion(target=(i,), expression=(3,), **BAD) for i in (0, 2))),
    TokenSentence(1, (TokenOpinion(expression=(0,), **GOOD),)),
    TokenSentence(3),
]
BLANK = [TokenSentence(sentence.n_tokens) for sentence in GOLD]
VECTORS = torch.randn(4, 7, WIDTH, generator=torch.Generator().manual_seed(0))
VECTORS *= token_mask(GOLD, VECTORS.device)[..., None]


def small(**settings):
    return PointerFamily(**{**dict.fromkeys(SIZES, 16), "dropout": 0, **settings})


def build(family, gold=GOLD):
    torch.manual_seed(0)
    return family.build(WIDTH, family.find_labels(gold))


def train(parser, gold=GOLD, n_steps=60, vectors=VECTORS):
    optimizer = torch.optim.Adam(parser.train().parameters(), 0.02)
    for _ in range(n_steps):
        optimizer.zero_grad()
        parser.loss(vectors, gold).backward()
        optimizer.step()
    return parser.eval()


def unscored(parsed, threshold=0):
    return [{replace(o, score=None) for o in found if o.score >= threshold} for found in parsed]


@pytest.fixture(scope="module", params=[{}, PAPER], ids=["default", "paper"])
def trained(request):
    family = small(**request.param)
    return family, train(build(family), n_steps=90 if request.param else 50)


def test_it_memorises_opinions_and_is_sure_of_them(trained):
    parsed = trained[1].parse(VECTORS, BLANK)

    assert unscored(parsed, 0.5) == unscored(parsed) == [set(s.opinions) for s in GOLD]


def test_scores_and_losses_do_not_depend_on_the_batch(trained):
    parser = trained[1]
    singles = [(VECTORS[i : i + 1, : s.n_tokens], [s]) for i, s in enumerate(GOLD)]
    alone = [o.score for single in singles for o in parser.parse(*single)[0]]
    together = [o.score for found in parser.parse(VECTORS, BLANK) for o in found]

    assert together == pytest.approx(alone, abs=1e-5)
    torch.testing.assert_close(parser.loss(VECTORS, GOLD), sum(parser.loss(*s) for s in singles))


def test_candidates_from_noise_are_unrepeated_and_score_lower(trained):
    parser = trained[1]
    noise = torch.randn(20, 9, WIDTH, generator=torch.Generator().manual_seed(1))
    parsed = parser.parse(noise, [TokenSentence(9)] * 20)
    scores = sorted(o.score for found in parsed for o in found)
    known = min(o.score for found in parser.parse(VECTORS, BLANK) for o in found)

    assert 0 <= scores[0] <= scores[len(scores) // 2] < known and scores[-1] <= 1
    assert list(map(len, unscored(parsed))) == list(map(len, parsed))


def test_it_learns_and_parses_under_autocast(trained):
    parser = copy.deepcopy(trained[1])
    vectors = VECTORS.bfloat16().requires_grad_()
    with torch.autocast("cpu", torch.bfloat16):
        parsed, loss = parser.parse(vectors, BLANK), parser.train().loss(vectors, GOLD)
    loss.backward()

    assert unscored(parsed) == [set(sentence.opinions) for sentence in GOLD]
    assert all(w.grad.isfinite().all() and w.grad.any() for w in (vectors, *parser.parameters()))


def test_new_labels_grow_each_tensor_at_its_end(trained):
    family, parser = trained
    labels = parser.labels.extended(Labels(("Mixed",), ("Faint",), ("exp-Mixed",)))
    grown = family.build(WIDTH, labels).eval()
    for name, old in parser.state_dict().items():
        grown.state_dict()[name][tuple(map(slice, old.shape))] = old

    assert unscored(grown.parse(VECTORS, BLANK)) == [set(sentence.opinions) for sentence in GOLD]


def test_unlabelled_holders_do_not_teach_that_there_are_none():
    opinion = GOLD[0].opinions[0]
    labelled, bare = TokenSentence(7, (opinion,)), TokenSentence(7, (replace(opinion, holder=()),))

    def holders(other):
        gold = [labelled, *[other] * 7]
        parser = train(build(small(), gold), gold, 40, VECTORS[:1].expand(8, -1, -1))
        return [o.holder for o in parser.parse(VECTORS[:1], BLANK[:1])[0] if o.score > 0.7]

    assert holders(bare) == [()]
    assert holders(replace(bare, roles=frozenset({"target", "expression"}))) == [(0,)]


def test_without_influence_the_tagger_teaches_nothing_below_it():
    parser = build(small(tagger_influence=0))
    torch.nn.init.normal_(parser.tagger.weights[0])
    vectors = VECTORS.clone().requires_grad_()
    parser.tagger.loss(parser.read(vectors, GOLD)[1], GOLD).backward()

    assert parser.tagger.weights[0].grad.any()
    assert not vectors.grad.any()


def test_it_trains_with_dropout_on_labels_that_it_lacks():
    parser = train(build(small(dropout=0.3), BLANK), n_steps=2)

    assert parser.loss(VECTORS, GOLD).isfinite()
    assert parser.parse(VECTORS, BLANK) == [[]] * 4


def test_there_is_no_intensity_without_intensity_labels():
    gold = [TokenSentence(1, (TokenOpinion(expression=(0,), polarity="Positive"),))]
    parser = train(build(small(), gold), gold, 20, VECTORS[:1, :1])

    assert unscored(parser.parse(VECTORS[:1, :1], gold)) == [set(gold[0].opinions)]


def test_repeated_labels_are_classes_only_on_request():
    assert "targ#targ" in small(**PAPER).find_labels(GOLD).arcs
    assert not any("#" in label for label in small().find_labels(GOLD).arcs)


def test_the_default_parser_is_small():
    labels = Labels(("a", "b", "c"), ("d", "e", "f"), tuple(f"exp-{i}" for i in range(40)))

    assert sum(w.numel() for w in PointerFamily().build(384, labels).parameters()) < 1_200_000


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"encoding": "first"}, 'no encoding "first"'),
        ({"beam_size": 0}, "beam_size is 0. Set it to 1 or more"),
        ({"move_penalty": -1}, "move_penalty is -1. Set it to 0 or more"),
        ({"dropout": 1}, "dropout is 1. Set it to at least 0 and less than 1"),
        ({"inside_labels": False}, "mend is True. Set it to false, or inside_labels to true"),
    ],
)
def test_bad_settings_are_explained(settings, message):
    with pytest.raises(SsaError, match=message):
        PointerFamily(**settings)
