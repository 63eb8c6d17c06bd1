from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ssa.nn.batching import shared_batches


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 300), max_size=200), st.integers(1, 16))
def test_every_item_is_in_one_batch_that_is_within_the_budget(lengths, n_cores):
    batches = shared_batches(lengths, n_cores, 256)

    assert sorted(sum(batches, [])) == list(range(len(lengths)))
    assert all(len(b) == 1 or len(b) * max(lengths[i] for i in b) <= 256 for b in batches)


def test_cores_get_equal_shares_unless_there_is_too_little():
    assert [len(batch) for batch in shared_batches([10] * 30, 2, 4096)] == [15, 15]
    assert [len(batch) for batch in shared_batches([10] * 12, 2, 4096)] == [12]
