import numpy as np
import pytest
from scipy.stats import binom

from spacy_ssa.core.errors import SsaError
from spacy_ssa.metrics.bootstrap import compare, interval

N = 100


@pytest.fixture(scope="module")
def run(record):
    """A run with the wrong polarity outside the given records, so that its SF1 is their share."""
    return lambda right: [
        record("Nice pool", ("Nice", "pool", "", "Pos" if id in right else "Neg"), id=str(id))
        for id in range(N)
    ]


def test_the_interval_is_the_binomial_one(run):
    expected = np.array(binom.interval(0.95, N, 0.7)) / N

    assert interval(run(range(N)), run(range(70))) == pytest.approx(expected, abs=0.011)


def test_p_is_the_chance_that_a_resample_doubles_the_lead(run):
    result = compare(run(range(N)), [run(range(63))], [run(range(60))], resamples=20_000)

    assert result.difference == pytest.approx(0.03)
    assert result.p == pytest.approx(binom.sf(5, N, 0.03), abs=0.005)
    assert not result.significant


def test_swapping_the_systems_changes_only_the_sign(run):
    gold, good, bad = run(range(N)), [run(range(80))], [run(range(10, 60))]

    forward, backward = (
        compare(gold, *pair, resamples=2000) for pair in ((good, bad), (bad, good))
    )

    assert forward.significant and backward.significant
    assert (forward.difference, forward.p) == (-backward.difference, backward.p)
    assert forward.interval[0] == pytest.approx(-backward.interval[1])
    assert 0 < forward.interval[0] < forward.difference < forward.interval[1]


def test_the_seed_decides_the_draws(run):
    systems = run(range(N)), [run(range(60))], [run(range(5, 60))]

    first, again, other = (compare(*systems, resamples=2000, seed=seed) for seed in (1, 1, 2))

    assert first == again != other


def test_no_system_beats_its_own_runs_in_another_order(run):
    runs = [run(range(n)) for n in (10, 70, 33)]

    result = compare(run(range(N)), runs, runs[::-1], resamples=500)

    assert (result.difference, result.p, result.significant) == (0, 1, False)


@pytest.mark.parametrize(("n_good", "significant"), [(2, False), (3, True)])
def test_a_win_needs_15_of_25_pairs_of_runs(run, n_good, significant):
    good, usual = run(range(95)), run(range(50))
    runs = [good] * n_good + [usual] * (5 - n_good)

    result = compare(run(range(N)), runs, [usual] * 5, resamples=500)

    assert result.p < 0.05
    assert (result.pairs_won, result.pairs_needed) == (5 * n_good, 15)
    assert result.significant == significant


def test_a_comparison_needs_runs_and_records(run):
    with pytest.raises(SsaError, match="at least one run"):
        compare(run([]), [], [run([])])
    with pytest.raises(SsaError, match="no records"):
        interval([], [])
