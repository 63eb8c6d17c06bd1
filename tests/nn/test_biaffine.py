import torch

from spacy_ssa.nn.biaffine import BiaffineLabeller


def test_the_labeller_has_the_papers_four_terms():
    torch.manual_seed(0)
    labeller = BiaffineLabeller(4, 3)
    torch.nn.init.normal_(labeller.weight)
    state, head = torch.randn(2, 4)
    expected = [
        head @ w[:4, :4] @ state + w[4, :4] @ state + w[:4, 4] @ head + w[4, 4]
        for w in labeller.weight
    ]

    scores = labeller(state.view(1, 1, 4), head.view(1, 1, 1, 4))

    torch.testing.assert_close(scores.flatten(), torch.stack(expected))
