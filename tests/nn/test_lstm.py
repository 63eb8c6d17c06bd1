import copy

import torch

from spacy_ssa.nn.lstm import BiLSTM, drop_features


def test_padding_changes_neither_outputs_nor_last_cells():
    torch.manual_seed(0)
    lstm = BiLSTM(3, 4, 2, dropout=0.3).eval()
    vectors, is_token = torch.randn(2, 6, 3), torch.arange(6) < torch.tensor([[2], [5]])
    outputs, cells = lstm(vectors, is_token)
    alone, own_cells = lstm(vectors[:1, :2], is_token[:1, :2])

    assert outputs.shape == (2, 6, 8)
    assert not outputs[~is_token].any()
    torch.testing.assert_close((outputs[:1, :2], cells[:1]), (alone, own_cells))


def test_recurrent_dropout_cuts_whole_units_and_only_in_training():
    torch.manual_seed(0)
    lstm = BiLSTM(3, 16, 1, dropout=0.5)
    inputs = torch.randn(2, 5, 3), torch.ones(2, 5, dtype=torch.bool)
    before = lstm.eval()(*inputs)
    lstm.train()(*inputs)[0].sum().backward()

    assert 0 < lstm.layers[0].weight_hh_l0.grad.any(0).sum() < 16
    torch.testing.assert_close(copy.deepcopy(lstm).eval()(*inputs), before)


def test_the_same_features_are_dropped_at_every_position():
    torch.manual_seed(0)
    dropped = drop_features(torch.ones(2, 4, 32), 0.5, training=True)

    assert set(dropped.unique().tolist()) == {0, 2}
    assert (dropped == dropped[:, :1]).all()
