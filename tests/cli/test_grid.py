import csv
import json
import shutil
from pathlib import Path
from statistics import mean, stdev

import pytest
from spacy.util import load_config
from typer.testing import CliRunner

from spacy_ssa import SsaError
from spacy_ssa.cli.main import app

CONFIG = Path(__file__).parents[2] / "configs" / "perin.cfg"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="module")
def grid(tiny_encoder, tmp_path_factory):
    """Gives a function that runs the grid again, and its folder."""
    folder = tmp_path_factory.mktemp("grid")

    def again(*flags, rate=0.01):
        settings = f"training.max_epochs=1; vars.encoder={tiny_encoder}"
        settings += f"; training.optimizer.learn_rate={rate}"
        pairs = "--corpora", "starter", "--configs", CONFIG, "--seeds", "0,1", "--set", settings
        return run("grid", *pairs, "--data", folder / "data", "-o", folder, *flags)

    again("--dev-only")
    assert not list(folder.glob("*/seed-*/test"))
    again("--keep", folder / "kept")
    return again, folder


def sf1s(folder, split):
    gold = folder / "data" / "starter" / split
    files = sorted(folder.glob(f"starter-perin/seed-*/{split}/starter.json"))
    results = (run("evaluate", gold, file, "--official", "--json").stdout for file in files)
    return [100 * json.loads(result)["sf1"]["f1"] for result in results]


def test_the_tables_give_the_mean_of_what_evaluate_gives(grid, tiny_encoder):
    _, folder = grid
    (row,) = rows(folder).values()
    scores = sf1s(folder, "test")

    assert scores[0] != scores[1]
    assert (row["Test"], row["sd"]) == (f"{mean(scores):.1f}", f"{stdev(scores):.1f}")
    assert (row["Encoder"], row["Seeds"]) == (tiny_encoder.name, "2")
    assert " | ".join(row.values()) in (folder / "table.md").read_text()
    assert " & ".join(row.values()) + r" \\" in (folder / "table.tex").read_text()


def test_the_kept_predictions_are_the_best_on_dev_and_hold_no_text(grid):
    _, folder = grid
    scores, kept = sf1s(folder, "dev"), (folder / "kept" / "starter.json").read_text()
    best = folder / f"starter-perin/seed-{scores.index(max(scores))}/test/starter.json"

    assert kept == best.read_text()
    assert not any(record.get("text") for record in json.loads(kept))


def test_a_model_of_unknown_settings_is_trained_again(grid, tmp_path):
    again, folder = grid
    trial = tmp_path / "starter-perin/seed-0"
    shutil.copytree(folder / "starter-perin/seed-1/model", trial / "model")
    again("--seeds", "0", "-o", tmp_path, "--dev-only")

    assert load_config(trial / "model/config.cfg")["training"]["seed"] == 0


def test_what_is_done_is_skipped_even_without_its_model(grid, tmp_path):
    again, folder = grid
    shutil.copytree(
        folder / "starter-perin", tmp_path / "starter-perin", ignore=shutil.ignore_patterns("model")
    )

    assert again("-o", tmp_path).stdout.strip() == (folder / "table.md").read_text().strip()
    assert not list(tmp_path.glob("*/seed-*/model"))


def test_results_of_other_settings_are_not_passed_off_as_these(grid):
    with pytest.raises(SsaError, match="trained with other settings"):
        grid[0](rate=0.02)


@pytest.fixture
def planned(grid, tmp_path):
    """Gives a function that runs a plan, where `good` is done, and the section of a system."""
    _, folder = grid
    shutil.copytree(folder / "starter-perin", tmp_path / "good")
    settings = json.loads((tmp_path / "good/seed-0/trial.json").read_text())["settings"]["set"]
    section = f"train = 'starter'\nconfig = '{CONFIG}'\n"

    def run_plan(text, *flags):
        good = f"[good]\n{section}seeds = [0, 1]\nset = '{settings}'\n"
        (tmp_path / "plan.toml").write_text(good + text)
        places = "--data", folder / "data", "-o", tmp_path
        return run("grid", tmp_path / "plan.toml", *places, *flags)

    return run_plan, section


def rows(folder):
    table = csv.DictReader((folder / "table.csv").read_text().splitlines())
    return {row["System"]: row for row in table}


def test_a_failed_run_is_named_and_leaves_the_others_their_table(planned, tmp_path):
    run_plan, section = planned
    with pytest.raises(SsaError, match="1 of 3 runs failed"):
        run_plan(f"[bad]\n{section}set = 'oops'\n[all]\nmerge = ['good', 'bad']")

    assert "is not NAME=VALUE" in (tmp_path / "bad/seed-0/train.log").read_text()
    assert list(rows(tmp_path)) == ["good"]


def test_an_ensemble_scores_as_merge_and_evaluate_do(grid, planned, tmp_path):
    run_plan, _ = planned
    run_plan("[all]\nmerge = ['good']", "--dev-only")
    assert not (tmp_path / "all/test").exists()
    run_plan("[all]\nmerge = ['good']\nvotes = 1", "--only", "all", "--keep", tmp_path / "kept")
    table, merged = rows(tmp_path), tmp_path / "merged.json"

    for split in ("dev", "test"):
        files = sorted(tmp_path.glob(f"good/seed-*/{split}/starter.json"))
        run("merge", *files, "--votes", 1, "-o", merged)
        scores = run("evaluate", grid[1] / "data/starter" / split, merged, "--official", "--json")
        assert (tmp_path / f"all/{split}/starter.json").read_text() == merged.read_text()
        assert table["all"][split.title()] == f"{100 * json.loads(scores.stdout)['sf1']['f1']:.1f}"
    assert [(row["Seeds"], row["Models"]) for row in table.values()] == [("2", "1"), ("1", "2")]


def test_an_ensemble_that_has_too_few_seeds_is_left_out(planned, tmp_path):
    result = planned[0]("[all]\nmerge = ['good']", "--seeds", 0)

    assert "all is left out, as it needs more --seeds" in result.stderr
    assert list(rows(tmp_path)) == ["good"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ((), "either a PLAN"),
        (("--corpora", "starter", "--configs", CONFIG, "--seeds", "x"), "not whole numbers"),
        (("--corpora", "starter", "--configs", CONFIG, "--only", "x"), "Choose from starter-perin"),
        (("--dev-only", "--keep", "kept"), "Give one"),
        (("--corpora", "starter", "--configs", CONFIG, "--gpu-id", 99), "GPU 99 cannot be used"),
    ],
)
def test_bad_flags_are_refused(flags, message):
    with pytest.raises(SsaError, match=message):
        run("grid", *flags)
