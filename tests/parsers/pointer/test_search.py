from itertools import combinations, product

import pytest
import torch

from spacy_ssa.core.indexed import TokenSentence
from spacy_ssa.nn.parser import Labels
from spacy_ssa.parsers.pointer.family import PointerFamily
from spacy_ssa.parsers.pointer.search import BeamSearch, GreedySearch
from spacy_ssa.parsers.pointer.transitions import Walks, is_legal, replay

LABELS = Labels(("Positive",), (), ("exp-Positive", "holder", "targ"))
PLAIN = {"residual": False, "max_distance": 0, "mask_illegal": False}
FREE = {"max_heads": 99, "move_penalty": 0}


@pytest.fixture(autouse=True)
def without_gradients():
    with torch.no_grad():
        yield


def random_network(lengths, seed=0, **settings):
    torch.manual_seed(seed)
    sizes = ("lstm_width", "decoder_input_width", "decoder_width", "arc_width", "label_width")
    parser = PointerFamily(**dict.fromkeys(sizes, 6), **settings).build(5, LABELS).eval()
    for weight in parser.parameters():
        weight.normal_(std=0.6)
    vectors = torch.randn(len(lengths), max(lengths), 5)
    return parser.decoder, parser.read(vectors, [TokenSentence(n) for n in lengths])[0]


def steps_found(search, decoder, memory, lengths):
    return [replay(*pair) for pair in zip(search(decoder, memory), lengths, strict=True)]


def every_walk(n_tokens):
    def options(focus):
        others = [head for head in range(n_tokens + 1) if head != focus]
        return [(*heads, focus) for k in range(n_tokens + 1) for heads in combinations(others, k)]

    return [replay(sum(p, ()), n_tokens) for p in product(*map(options, range(1, n_tokens + 1)))]


@pytest.mark.parametrize("settings", [{}, PLAIN])
@pytest.mark.parametrize(("seed", "penalty"), [(0, 0), (1, 0), (2, 2), (3, 4)])
def test_a_wide_beam_finds_what_brute_force_finds(settings, seed, penalty):
    lengths = [3, 1, 2, 3]
    decoder, memory = random_network(lengths, seed, **settings)
    expected = []
    for row, n_tokens in enumerate(lengths):
        candidates = every_walk(n_tokens)
        walks = Walks.pad(candidates, torch.device("cpu"))
        copies, choice = memory.select(torch.full((len(candidates),), row)), walks.choice[..., None]
        queries = decoder.follow(copies, walks)
        arcs = decoder.point(copies, queries, walks.focus, walks.last_head).gather(-1, choice)
        labels = decoder.label(copies, queries, walks.focus, choice).amax((-2, -1))
        gains = arcs[..., 0] + labels * (walks.choice != walks.focus)
        expected.append(candidates[(gains * walks.is_step).sum(1).argmax()])

    beam = BeamSearch(size=512, max_heads=99, move_penalty=penalty)

    assert steps_found(beam, decoder, memory, lengths) == expected


@pytest.mark.parametrize("settings", [{}, PLAIN, {"co_parent": False}])
def test_greedy_search_takes_the_best_legal_step_of_the_training_network(settings):
    lengths = [7, 1, 12, 4]
    decoder, memory = random_network(lengths, **settings)
    found = steps_found(GreedySearch(**FREE), decoder, memory, lengths)
    walks = Walks.pad(found, torch.device("cpu"))
    scores = decoder.score(memory, decoder.follow(memory, walks), walks.focus)
    legal = is_legal(walks.focus, walks.last_head, memory.is_position)

    assert walks.is_step.sum() > sum(lengths)
    assert (scores.where(legal, -torch.inf).argmax(-1) == walks.choice)[walks.is_step].all()
    assert steps_found(BeamSearch(size=1, **FREE), decoder, memory, lengths) == found


@pytest.mark.parametrize("make", [GreedySearch, lambda **limits: BeamSearch(size=3, **limits)])
@pytest.mark.parametrize("weight", [1, torch.nan])
def test_a_search_ends_within_the_limit_on_heads(make, weight):
    lengths = [9, 3]
    decoder, memory = random_network(lengths)
    decoder.queries.weight *= weight
    found = steps_found(make(max_heads=1, move_penalty=50), decoder, memory, lengths)

    for steps, n_tokens in zip(found, lengths, strict=True):
        assert steps[-1].choice == steps[-1].focus == n_tokens
        assert len(steps) <= 2 * n_tokens
