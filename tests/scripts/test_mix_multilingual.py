from collections import Counter

import pytest

from scripts.mix_multilingual import CORPORA, first_pass, second_pass
from scripts.written import read_written
from spacy_ssa.datasets.annotations import write_annotations


@pytest.fixture
def sources(tmp_path):
    """Each source has eight texts, which start with its name."""
    (tmp_path / "ruopinion").mkdir()
    (tmp_path / "ruopinion" / "train.jsonl").touch()
    for name in (*(f"{name}.txt" for name in CORPORA), "de_posts.tsv", "de_reviews.tsv"):
        lines = (f"{name} {n} mal\t-|mal||\n" for n in range(8))
        (tmp_path / name).write_text("".join(lines), "utf-8")
    for name in CORPORA:
        records = list(read_written(tmp_path / f"{name}.txt"))
        write_annotations(records, tmp_path / name / "train.json")
    return tmp_path


@pytest.mark.parametrize(
    ("mix", "sizes"),
    [
        (
            first_pass,
            {"opener_es": 48, "norec": 16, "aste_pl": 8, "de_posts": 16, "de_reviews": 16},
        ),
        (second_pass, {"opener_es": 16, "norec": 2, "aste_pl": 8, "de_posts": 8, "de_reviews": 2}),
    ],
)
def test_each_pass_has_its_share_of_each_source(sources, mix, sizes):
    assert Counter(record.text.partition(".")[0] for record in mix(sources, sources)) == sizes
