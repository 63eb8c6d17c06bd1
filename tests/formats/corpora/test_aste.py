import pytest

from spacy_ssa.core.opinion import Opinion
from spacy_ssa.datasets.annotations import read_annotations

TEXT = "The spare tyre kit is flimsy ."


def read(tmp_path, *lines):
    path = tmp_path / "train.txt"
    path.write_text("\n".join(lines))
    return read_annotations(path)


def test_aste_lists_indices_and_dmaste_gives_ranges(tmp_path):
    (aste,) = read(tmp_path, f"{TEXT}####[([1, 3], [5], 'NEG')]").records
    (dmaste,) = read(
        tmp_path, f"{TEXT}####[([1, 3], [5], 'NEG'), ([-1], [5], 'NEU')]####cars"
    ).records
    flimsy = ((22, 28),)
    assert aste.opinions == (
        Opinion(target=((4, 9), (15, 18)), expression=flimsy, polarity="Negative"),
    )
    assert dmaste.opinions == (
        Opinion(target=((4, 18),), expression=flimsy, polarity="Negative"),
        Opinion(expression=flimsy, polarity="Neutral"),
    )
    assert (aste.whole, dmaste.whole) == (True, False)
    assert aste.roles == dmaste.roles == {"target", "expression"}


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (f"{TEXT}####[([9], [5], 'NEG')]", "[9] are not indices of its 7 tokens"),
        (f"{TEXT}####[([1 + 1], [5], 'NEG')]", "is not a list of"),
        (TEXT, 'there is no "####["'),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, problem):
    reading = read(tmp_path, f"{TEXT}####[]", "", line)
    (repair,) = reading.repairs
    assert (len(reading.records), repair.record) == (1, "line 3")
    assert problem in repair.detail


def test_the_polish_separator_is_no_part_of_the_text(tmp_path):
    reading = read(tmp_path, "Twarde lozko #### #### ####[([1], [0], 'NEG')]")
    assert reading.records[0].text == "Twarde lozko"
