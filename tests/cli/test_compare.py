import json
from statistics import mean

import pytest
from typer.testing import CliRunner

from spacy_ssa.cli.main import app
from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Record
from spacy_ssa.formats.corpora import semeval


def run(*arguments):
    return CliRunner().invoke(app, ["compare", *map(str, arguments)], catch_exceptions=False).stdout


def save(path, n_right, *, n_records=40, with_text=False):
    labels = ["Positive"] * n_right + ["Negative"] * (n_records - n_right)
    opinions = [Opinion(expression=((0, 4),), polarity=label) for label in labels]
    records = [Record(id=str(n), text="Nice pool", opinions=(o,)) for n, o in enumerate(opinions)]
    semeval.write(records, path, with_text=with_text)
    return path


@pytest.fixture
def gold(tmp_path):
    return save(tmp_path / "gold.json", 40, with_text=True)


def test_a_file_is_compared_with_a_folder_of_runs(gold, tmp_path):
    a, b = save(tmp_path / "a.json", 20), tmp_path / "b"
    save(b / "1.json", 34)
    save(b / "2.json", 38)
    (b / ".DS_Store").write_bytes(b"\0")

    found = json.loads(run(gold, a, b, "--json"))
    text = run(gold, a, b, "--resamples", 1000)

    assert found["difference"] == pytest.approx(-0.4)
    assert found["interval"][0] < -0.4 < found["interval"][1] < 0
    assert found["p"] < 0.001 and found["significant"] is True
    assert "B: SF1 90.00 (sd 7.07, 2 runs)" in text and "A - B: -40.00" in text
    assert text.endswith("B wins 2 of 2 pairs of runs, and needs 2.\nB is significantly better.\n")


def test_a_small_lead_is_not_significant(gold, tmp_path):
    a, b = save(tmp_path / "a.json", 21), save(tmp_path / "b.json", 20)

    assert run(gold, a, b, "--resamples", 1000).endswith("Neither is significantly better.\n")


def test_the_run_that_does_not_fit_the_gold_is_named(gold, tmp_path):
    (tmp_path / "runs").mkdir()
    with pytest.raises(SsaError, match="runs holds no files"):
        run(gold, gold, tmp_path / "runs")

    save(tmp_path / "runs" / "1.json", 20)
    save(tmp_path / "runs" / "2.json", 20, n_records=39)
    with pytest.raises(SsaError, match=r'2\.json: .* 1 missing \("39"\)'):
        run(gold, gold, tmp_path / "runs")


@pytest.mark.parametrize(
    ("corpus", "sf1"),
    [("multibooked_ca_legacy", 63.30), ("multibooked_eu_legacy", 61.34), ("darmstadt_unis", 31.25)],
)
def test_the_published_tuned_runs_beat_the_frozen_ones(shared_data, corpus, sf1):
    systems = (shared_data / "published" / name / corpus for name in ("perin", "perin_frozen"))

    found = json.loads(run(shared_data / corpus / "test.json", *systems, "--official", "--json"))

    assert 100 * mean(found["sf1_a"]) == pytest.approx(sf1, abs=0.005)
    assert found["significant"] and found["interval"][0] > 0 and found["n_pairs"] == 25


def test_the_published_runs_do_not_beat_themselves(shared_data):
    gold = shared_data / "multibooked_ca_legacy" / "test.json"
    runs = shared_data / "published" / "perin" / "multibooked_ca_legacy"

    found = json.loads(run(gold, runs, runs, "--json", "--resamples", 1000))

    assert (found["difference"], found["interval"]) == (0, [0, 0])
    assert (found["p"], found["significant"]) == (1, False)
