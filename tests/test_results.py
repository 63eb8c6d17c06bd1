"""The kept predictions are the evidence for the tables in docs/results.md."""

import json
from contextlib import chdir
from pathlib import Path
from statistics import mean

import pytest
from typer.testing import CliRunner

from spacy_ssa.cli.main import app
from spacy_ssa.experiments.plan import read_plan

ROOT = Path(__file__).parents[1]
KEPT = ROOT / "benchmarks" / "predictions"
with chdir(ROOT):
    PLAN = read_plan(Path("benchmarks/papers.toml"))
ENCODINGS = {
    "head_first": "pointer_eu_first",
    "head_final": "pointer_eu_final",
    "syntax": "pointer_eu_syntax",
}
NOT_KEPT = {("hotels", "multibooked_eu"), ("hotels", "multibooked_eu_legacy")}


def table(*headings):
    """The rows of the table whose first columns are these, by their first cell."""
    text = (ROOT / "docs" / "results.md").read_text(encoding="utf-8")
    (block,) = (own for own in text.split("\n\n") if own.startswith(f"| {' | '.join(headings)} |"))
    head, _, *rows = (
        [cell.strip(" `*") for cell in line.split("|")[1:-1]] for line in block.splitlines()
    )
    return {row[0]: dict(zip(head, row, strict=True)) for row in rows}


SCORES = table("Test SF1")
SYSTEMS = table("System", "Column")


def runs(system, corpus):
    (seeds,) = (own.seeds for own in PLAN.systems if own.name == system)
    return [KEPT / "runs" / system / f"seed-{seed}" / "test" / f"{corpus}.json" for seed in seeds]


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    return result.stdout


def scored(data, file, *flags):
    scores = json.loads(run("evaluate", data / file.stem / "test", file, *flags, "--json"))
    return {name: 100 * score["f1"] for name, score in scores.items()}


def test_each_system_of_the_plan_is_described():
    assert SYSTEMS.keys() == {system.name for system in PLAN.systems}


def test_no_corpus_text_is_kept():
    files = [file for file in KEPT.rglob("*.json") if file.name != "trial.json"]
    records = [record for file in files for record in json.loads(file.read_text())]
    opinions = [opinion for record in records for opinion in record["opinions"]]

    assert {key for record in records for key in record} == {"sent_id", "opinions"}
    assert not any(
        o[role][0] for o in opinions for role in ("Source", "Target", "Polar_expression")
    )


@pytest.mark.parametrize(
    ("system", "corpus"),
    [
        (own.name, corpus)
        for own in PLAN.systems
        for corpus in own.test
        if SYSTEMS[own.name]["Column"] and (own.name, corpus) not in NOT_KEPT
    ],
)
def test_a_system_scores_as_its_cell(shared_data, system, corpus):
    scores = [scored(shared_data, file, "--official")["sf1"] for file in runs(system, corpus)]

    assert f"{mean(scores):.1f}" == SCORES[corpus][SYSTEMS[system]["Column"]]


@pytest.mark.parametrize(
    ("ensemble", "corpus"),
    [pytest.param(own, corpus, id=corpus) for own in PLAN.ensembles for corpus in own.test],
)
def test_an_ensemble_is_its_members_vote_and_scores_as_its_cell(
    shared_data, ensemble, corpus, tmp_path
):
    files = [file for name in ensemble.members for file in runs(name, corpus)]
    votes = ensemble.votes or len(files) // 2 + 1
    run("merge", *files, "--votes", votes, "--output", tmp_path / "merged.json")
    kept = KEPT / f"{corpus}.json"
    sf1 = scored(shared_data, kept, "--official")["sf1"]

    assert (tmp_path / "merged.json").read_text() == kept.read_text()
    assert f"{sf1:.1f} ({votes} of {len(files)})" == SCORES[corpus]["Ensemble"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_an_encoding_scores_as_its_row(shared_data, encoding):
    (file,) = runs(ENCODINGS[encoding], "multibooked_eu_legacy")
    scores = scored(shared_data, file, "--official", "--encoding", encoding)
    row = table("Encoding")[encoding]

    for name in ["Holder", "Target", "Expression", "Targeted", "UF1", "LF1", "NSF1", "SF1"]:
        assert f"{scores[name.lower()]:.1f}" == row[name].split()[0]


def test_the_papers_perin_scores_as_its_row(shared_data):
    (file,) = runs("perin_tuned", "multibooked_eu_legacy")
    sf1 = scored(shared_data, file, "--official")["sf1"]

    assert f"{sf1:.1f}" == table("System", "Ours")["perin_tuned"]["Ours"]


@pytest.mark.parametrize("corpus", ["aste_14res", "aste_14lap"])
def test_triplets_score_as_their_row(shared_data, corpus):
    scores = scored(shared_data, KEPT / f"{corpus}.json", "--ignore-holders")

    assert f"{scores['triplet']:.1f}" == table("Corpus", "Ours on dev")[corpus]["Ours on test"]
