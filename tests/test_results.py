"""The kept predictions are the evidence for the table in docs/results.md."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_ssa.cli.main import app
from spacy_ssa.experiments.plan import read_plan

ROOT = Path(__file__).parents[1]
KEPT = sorted((ROOT / "benchmarks" / "predictions").glob("*.json"))
LINES = (ROOT / "docs" / "results.md").read_text(encoding="utf-8").splitlines()
CELLS = [line.strip("|").split("|") for line in LINES if line.count("|") == 12]
ROWS = [[cell.strip() for cell in cells] for cells in CELLS[2:]]


def scored(data, file, flag):
    arguments = ["evaluate", data / file.stem / "test", file, flag, "--json"]
    return json.loads(CliRunner().invoke(app, list(map(str, arguments))).stdout)


def test_the_table_and_the_kept_predictions_cover_the_plan(monkeypatch):
    monkeypatch.chdir(ROOT)
    systems = read_plan(Path("benchmarks/papers.toml")).systems
    pairs = {(corpus, system.name) for system in systems for corpus in system.test}

    assert {(row[0], row[1]) for row in ROWS} == pairs
    assert {file.stem for file in KEPT} == {corpus for corpus, _ in pairs}


@pytest.mark.parametrize("file", KEPT, ids=lambda file: file.stem)
def test_kept_predictions_score_as_the_row_that_is_best_on_dev(shared_data, file):
    scores = scored(shared_data, file, "--official")
    best = max((row for row in ROWS if row[0] == file.stem), key=lambda row: float(row[6]))

    assert f"{100 * scores['sf1']['f1']:.1f}" == best[7]
    assert all(record.keys() == {"sent_id", "opinions"} for record in json.loads(file.read_text()))


@pytest.mark.parametrize("corpus", ["aste_14res", "aste_14lap"])
def test_kept_predictions_score_as_the_table_of_triplets(shared_data, corpus):
    scores = scored(shared_data, KEPT[0].with_stem(corpus), "--ignore-holders")
    (row,) = (line.split(" | ") for line in LINES if line.startswith(f"| `{corpus}` |"))

    assert f"{100 * scores['triplet']['f1']:.1f}" == row[2]
