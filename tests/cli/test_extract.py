import csv
import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from spacy_ssa import SsaError
from spacy_ssa.cli.main import app


def run(*arguments, input=None):
    result = CliRunner().invoke(app, list(map(str, arguments)), input, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def save(path, *rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


@pytest.fixture
def texts(examples):
    return [example.text for example in examples if example.opinions][:2]


@pytest.fixture
def reviews(tmp_path, texts):
    a, b = texts
    rows = zip(["007", 8, 9, 10, 11], [a, b, a, "", "NA"], ["X1", "X2"] * 3, strict=False)
    return save(tmp_path / "reviews.csv", ["Id", "Review", "Model"], *rows)


def test_every_row_gives_a_result_in_order(reviews, texts, tiny_model):
    result = run("extract", reviews, "--model", tiny_model, "--output", "-")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [line["id"] for line in lines] == ["007", "8", "9", "10", "11"]
    assert [line["text"] for line in lines] == [*texts, texts[0], "", "NA"]
    assert lines[0]["opinions"] == lines[2]["opinions"] != []
    assert (lines[1]["input_Model"], lines[1]["model"]) == ("X2", str(tiny_model))
    n = sum(bool(line["opinions"]) for line in lines)
    assert f"5 ({n} with opinions, {4 - n} without, 1 empty, 0 not analysed)" in result.stderr


def test_standard_input_is_printed_without_control_characters(tiny_model, texts):
    result = run("extract", "--model", tiny_model, input=f"{texts[0]}\n\x1b[2JHi\n")
    first, opinion, *_ = result.stdout.splitlines()
    assert first == f"1: {texts[0]}"
    assert opinion.split()[0] in ("Positive", "Negative", "Neutral")
    assert "2: [2JHi" in result.stdout


def test_a_table_on_standard_input_is_recognised():
    with pytest.raises(SsaError, match='^standard input: .* columns are "id" and "review"'):
        run("extract", "-", "--text", "body", input="id;review\n1;Good\n")


def test_a_text_past_the_limit_is_reported_and_the_run_goes_on(tmp_path, tiny_model, texts):
    path = save(tmp_path / "a.csv", ["text"], ["Awful. " * 30_000], [texts[0]])
    result = run("extract", path, "--model", tiny_model, "-o", "-")
    long, short = map(json.loads, result.stdout.splitlines())
    assert (long["opinions"], len(long["text"]), bool(short["opinions"])) == (None, 210_000, True)
    assert "row 2: its text has 210,000 characters, and the limit is 100,000" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--text body", 'no column "body". Its columns are "Id", "Review" and "Model". .* --text'),
        ("--id key", 'no column "key".* --id'),
        ("--keep shop", 'no column "shop".* --keep'),
        ("--report r.html --split-by shop", 'no column "shop".* --split-by'),
        ("--split-by model", "Add --report"),
        ("--report r.html --categories none.csv", "none.csv: there is no such file"),
        ("--report r.csv", "End its name with .html"),
        ("--report reviews.csv/r.html", "r.html cannot be written"),
        ("--report r.html --date model", '"model" holds "X1".*cannot be read as dates'),
        ("--about it", "names no thing"),
        ("--encoding klingon", '"klingon" is not an encoding'),
        ("--output a.pdf", "a.pdf: its suffix does not name a format"),
        ("--output reviews.csv", "reviews.csv is read by this command"),
        ("--from pdf", '"pdf" is not a format'),
        ("--output a.csv", 'no model "no-such-model"'),
    ],
)
def test_mistakes_come_before_the_model_and_leave_no_file(reviews, monkeypatch, arguments, message):
    monkeypatch.chdir(reviews.parent)
    with pytest.raises(SsaError, match=message):
        run("extract", reviews, "--model", "no-such-model", *arguments.split())
    assert list(reviews.parent.iterdir()) == [reviews]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".parquet"])
def test_saved_results_give_the_same_report(reviews, tiny_model, tmp_path, suffix):
    saved, first, second = (tmp_path / name for name in (f"a{suffix}", "1.html", "2.html"))
    shape = ("--split-by", "model", "--title", "Stays")
    run("extract", reviews, "--model", tiny_model, "-o", saved, "--report", first, *shape)
    run("report", saved, "-o", second, *shape)
    assert second.read_bytes() == first.read_bytes()
    assert "X2" in first.read_text("utf-8")


def test_a_report_takes_a_higher_threshold_and_refuses_a_lower(reviews, tiny_model, tmp_path):
    saved, direct, rebuilt = (tmp_path / name for name in ("a.csv", "1.html", "2.html"))
    run("extract", reviews, "--model", tiny_model, "-o", saved, "--threshold", 0.05)
    lines = run("extract", reviews, "--model", tiny_model, "-o", "-").stdout.splitlines()
    best = max(opinion["score"] for line in lines for opinion in json.loads(line)["opinions"])
    high = ("--threshold", best, "--title", "Stays")
    run("extract", reviews, "--model", tiny_model, "--report", direct, *high)
    run("report", saved, "-o", rebuilt, *high)
    assert rebuilt.read_bytes() == direct.read_bytes()
    with pytest.raises(SsaError, match="only opinions that score 0.05 or more"):
        run("report", saved, "-o", rebuilt, "--threshold", 0.01)


def test_several_text_columns_are_read_and_named(faults, tiny_model):
    columns = ("--text", "pros", "--text", "cons")
    result = run("extract", faults / "pros_cons.csv", "--model", tiny_model, "-o", "-", *columns)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(line["id"], line["text_column"]) for line in lines[:3]] == [
        ("1", "pros"),
        ("1", "cons"),
        ("2", "pros"),
    ]
    assert (len(lines), lines[1]["text"]) == (8, "The meetings are pointless.")


def test_about_keeps_the_opinions_on_a_thing_and_the_text_s_polarity_follows(tiny_model, texts):
    def first(*flags):
        line = json.loads(
            run("extract", "--model", tiny_model, "-o", "-", *flags, input=texts[0]).stdout
        )
        return [opinion["target"]["text"] for opinion in line["opinions"]], line["text_polarity"]

    assert (
        first()
        == first("--about", "staff", "--about", "rooms")
        == (["the room", "the staff"], "Mixed")
    )
    assert first("--about", "Rooms") == (["the room"], "Positive")
    assert first("--about", "pool") == ([], "Neutral")


def test_a_repeated_option_is_never_dropped_silently(tiny_model):
    result = run("extract", "--model", "x", "--model", tiny_model, input="Hi")
    assert "--model is given 2 times. Only the last counts." in result.stderr


def test_a_sample_says_so_in_its_report(reviews, tiny_model, tmp_path):
    run("extract", reviews, "--model", tiny_model, "--sample", 2, "-o", tmp_path / "a.csv")
    run("report", tmp_path / "a.csv", "-o", tmp_path / "r.html")
    assert "a random sample of the file&#39;s 5 rows" in (tmp_path / "r.html").read_text("utf-8")


def test_a_killed_run_of_two_workers_resumes_to_the_same_output(tmp_path, tiny_model, texts):
    rows = ([texts[number % 2], number] for number in range(1100))
    path = save(tmp_path / "a.csv", ["text", "n"], *rows)
    arguments = ["extract", str(path), "--model", str(tiny_model), "--output"]
    run(*arguments, tmp_path / "whole.csv")
    # The process ends itself as a kill would, with no clean-up, once its second chunk is saved.
    script = (
        "import os; from spacy_ssa.cli import main, progress; "
        "progress.Terminal.advance = lambda self, rows, _: rows[0].id == '1' or os._exit(9); "
        "main.main()"
    )
    command = [sys.executable, "-c", script, *arguments, tmp_path / "cut.csv", "--workers", "2"]
    # This returns only once the workers, which share the pipes, have ended too.
    killed = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert killed.returncode == 9, killed.stderr
    assert not (tmp_path / "cut.csv").exists()

    assert "Resuming after 512 of 1,100 rows" in run(*arguments, tmp_path / "cut.csv").stderr
    assert (tmp_path / "cut.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()
