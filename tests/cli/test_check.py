import json

import pytest
import typer
from typer.testing import CliRunner

from spacy_ssa.cli.check import check
from spacy_ssa.core.errors import SsaError
from spacy_ssa.core.record import Record
from spacy_ssa.formats.corpora import semeval

NESTED = "I enjoyed the bad acting####[([2, 3, 4], [1], 'POS'), ([4], [3], 'NEG')]"
FACT = "It opens at nine####[]"


def run(*arguments):
    app = typer.Typer()
    app.command()(check)
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture
def data(tmp_path):
    (tmp_path / "train.txt").write_text(f"{NESTED}\n{FACT}")
    (tmp_path / "test.txt").write_text(f"{FACT}\nOdd film####[([1], [0], '[b]Mixed')]")
    return tmp_path


def test_figures_shared_text_and_unseen_labels(data):
    found = json.loads(run(data, "--json").stdout)
    train = found["splits"][str(data / "train.txt")]
    assert (train["records"], train["records_without_opinion"], train["tokens"]) == (2, 1, 9)
    assert train["polarities"] == {"Positive": 1, "Negative": 1}
    assert train["nested"] == {"holder": 0, "target": 1, "expression": 1}
    assert train["transitions_per_token"] == (9 + 6) / 9
    assert train["best_sf1"]["head_final"] < train["best_sf1"]["opinion_tuple"] == 1
    assert "syntax" not in train["best_sf1"]
    assert [shared["ids"] for shared in found["shared_text"]] == [["1"]]
    assert [w["kind"] for w in found["warnings"]] == ['the polarity "[b]Mixed" cannot be learned']


def test_the_table_shows_labels_literally(data):
    result = run(data)
    rows = [line.split() for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert ["Polarity", "[b]Mixed", "-", "1", "(100.0%)"] in rows
    assert "test.txt: 1 of 2 records also in" in result.stdout


def test_every_problem_is_listed_and_the_command_fails(data):
    (data / "train.txt").write_text(
        f"{NESTED}\nno triplets\nnor here\n{NESTED.replace('NEG', 'NEU')}"
    )
    semeval.write([Record(id="7", text="One."), Record(id="7", text="Two.")], data / "dev.json")
    result = run(data)
    for expected in (
        "train.txt, line 2: left out a bad record",
        "train.txt, line 3: left out a bad record",
        "dev.json, id 7: an id is repeated",
        "train.txt, id 4: the same text has other opinions (under id 1)",
        "train.txt: every record holds an opinion",
        "dev.json: no record holds an opinion",
    ):
        assert expected in result.stdout
    assert isinstance(result.exception, SsaError)
    assert "Correct the problems, 3 in all" in str(result.exception)


def test_unrepaired_counts_are_the_papers(shared_data):
    found = json.loads(
        run(shared_data / "multibooked_eu_legacy/dev", "--unrepaired", "--json").stdout
    )
    (dev,) = found["splits"].values()
    assert dev["records"] == 152
    assert dev["phrases"] == {"holder": 33, "target": 153, "expression": 204}
    assert dev["polarities"] == {"Positive": 168, "Negative": 36}
