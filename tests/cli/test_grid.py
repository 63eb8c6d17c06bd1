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
    (row,) = csv.DictReader((folder / "table.csv").read_text().splitlines())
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


def test_a_failed_run_is_named_and_leaves_the_others_their_table(grid, tmp_path):
    _, folder = grid
    shutil.copytree(folder / "starter-perin", tmp_path / "good")
    settings = json.loads((tmp_path / "good/seed-0/trial.json").read_text())["settings"]["set"]
    section = f"train = 'starter'\nconfig = '{CONFIG}'\nset = "
    (tmp_path / "plan.toml").write_text(f"[bad]\n{section}'oops'\n[good]\n{section}'{settings}'")
    with pytest.raises(SsaError, match="1 of 2 runs failed"):
        run("grid", tmp_path / "plan.toml", "--data", folder / "data", "-o", tmp_path)

    assert "is not NAME=VALUE" in (tmp_path / "bad/seed-0/train.log").read_text()
    assert "| good |" in (tmp_path / "table.md").read_text()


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
