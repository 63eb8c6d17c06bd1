from dataclasses import replace

import pytest
from typer.testing import CliRunner

from spacy_ssa import SsaError
from spacy_ssa.cli.main import app
from spacy_ssa.core.record import Record
from spacy_ssa.datasets.annotations import read_annotations, write_annotations

TEXT = "The big pool was really cold but the bar was fine"


@pytest.fixture
def merge(tmp_path):
    def run(*systems, flags=(), format="semeval"):
        for number, records in enumerate(systems):
            write_annotations(records, tmp_path / "runs" / f"{number}.json", format)
        arguments = ["merge", tmp_path / "runs", "-o", tmp_path / "out.json", *flags]
        CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        return read_annotations(tmp_path / "out.json").records

    return run


@pytest.fixture
def systems(opinion):
    own = [
        [("cold", "Negative", "pool", "", 0.9), ("fine", "Positive", "bar", "", 0.6)],
        [("really cold", "Positive", "big pool", "", 1.0)],
        [("really cold", "Negative", "The big pool", "", 0.5)],
    ]
    return [[Record(id="1", text=TEXT, opinions=tuple(opinion(TEXT, *o) for o in s))] for s in own]


@pytest.mark.parametrize("format", ["semeval", "predictions"])
def test_the_majority_wins_with_the_phrases_between_the_others(merge, systems, opinion, format):
    (record,) = merge(*systems, format=format)

    assert record.opinions == (opinion(TEXT, "really cold", "Negative", "big pool", score=0.8),)
    assert record.text == (TEXT if format == "semeval" else "")


def test_fewer_votes_keep_more(merge, systems):
    (record,) = merge(*systems, flags=["--votes", 1])
    assert [(o.polarity, o.score) for o in record.opinions] == [
        ("Negative", 0.8),
        ("Positive", 0.2),
    ]


def test_a_file_has_one_vote_for_an_opinion(merge, systems):
    (one,), (other,), _ = systems
    twice = replace(one, opinions=one.opinions + other.opinions)

    assert merge([twice], [replace(one, opinions=())])[0].opinions == ()


@pytest.mark.parametrize("change", [{"id": "2"}, {"text": f"{TEXT} too"}])
def test_predictions_on_other_data_are_refused(merge, systems, change):
    with pytest.raises(SsaError, match="1.json has other ids or texts"):
        merge(systems[0], [replace(systems[1][0], **change)])


def test_too_few_files_are_refused(merge, systems):
    with pytest.raises(SsaError, match="at least 4 files"):
        merge(*systems, flags=["--votes", 4])
