import re
from pathlib import Path

import pytest

from scripts.mix_polarities import is_trusted
from scripts.polarities import key_of, read_polarities, show
from scripts.sources import goemotions, on_targets, on_text
from spacy_ssa.core.errors import SsaError

ASSETS = Path(__file__).parents[2] / "assets" / "polarities"


@pytest.fixture
def reviews(tmp_path):
    (tmp_path / "dmaste_unlabelled").mkdir()
    review = "2 #### It came on Monday . Nice lid , weak hinge . I sent it back ."
    (tmp_path / "dmaste_unlabelled" / "home.txt").write_text(review)
    return tmp_path / "dmaste_unlabelled.tsv"


def test_a_label_finds_its_sentence_in_a_review(reviews, capsys):
    labels = {"I sent it back.": "-", "Nice lid, weak hinge.": "+-"}
    reviews.write_text("".join(f"{key_of(text)}\t{label}\n" for text, label in labels.items()))

    assert read_polarities(reviews.parent, reviews) == [
        on_text("I sent it back.", "Negative"),
        on_text("Nice lid, weak hinge.", "Positive", "Negative"),
    ]
    show(reviews.parent, reviews)
    assert "\t+-\tNice lid, weak hinge.\n" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("text", "label", "message"),
    [
        ("I kept it.", "+", "line 1: the corpus has no sentence"),
        ("I sent it back.", "N", "none of"),
    ],
)
def test_a_bad_line_is_named(reviews, text, label, message):
    reviews.write_text(f"{key_of(text)}\t{label}\n")

    with pytest.raises(SsaError, match=message):
        read_polarities(reviews.parent, reviews)


def test_the_assets_hold_one_label_for_each_key_and_no_text():
    files = sorted(ASSETS.glob("*.tsv"))
    assert files
    for file in files:
        lines = file.read_text().splitlines()
        assert all(re.fullmatch(r"[0-9a-f]{12}\t(-|0|\+|\+-)", line) for line in lines)
        assert len({line.split()[0] for line in lines}) == len(lines)


def test_neutral_is_trusted_on_a_target_and_not_on_a_text():
    assert is_trusted(on_targets("Lee spoke.", [((0, 3), "Neutral")]))
    assert is_trusted(on_text("Ugh.", "Negative"))
    assert not is_trusted(on_text("Late again.", "Neutral"))


def test_a_comment_loses_the_quotes_that_its_file_added(tmp_path):
    (tmp_path / "goemotions").mkdir()
    (tmp_path / "goemotions" / "labels.txt").write_text("anger\n")
    (tmp_path / "goemotions" / "train.tsv").write_text('"Some ""upgrade""."\t0\tid\n')

    assert list(goemotions(tmp_path)) == [on_text('Some "upgrade".', "Negative")]
