from benchmarks.behaviour import HELD_OUT, Case, passes, read_cases
from spacy_ssa.core.opinion import Opinion


def test_every_case_has_a_word_that_is_kept_out_of_training():
    cases = read_cases()

    assert len({case.kind for case in cases}) == 9
    assert all(HELD_OUT.search(case.text) for case in cases)


def test_a_case_needs_its_opinion_and_no_opposite_one():
    case = Case("", "bad kiln", [["-", "kiln", ""]])
    right = Opinion(expression=((0, 3),), target=((4, 8),), polarity="Negative")
    untargeted, praise = (
        Opinion(expression=((0, 3),), polarity=p) for p in ("Negative", "Positive")
    )

    assert passes(case, [right]) and passes(Case("", "a kiln", []), [])
    assert not any(passes(case, found) for found in ([], [untargeted], [right, praise]))
