import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from spacy_ssa.cli.main import app
from spacy_ssa.core.errors import SsaError
from spacy_ssa.formats.corpora import semeval

TEXT = "Great pool, awful beds."


def run(*arguments):
    return CliRunner().invoke(app, ["evaluate", *map(str, arguments)], catch_exceptions=False)


def scores(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def opinion(expression, target, polarity, **more):
    phrases = {"Source": [[], []], "Target": [[], [target]], "Polar_expression": [[], [expression]]}
    return phrases | {"Polarity": polarity} | more


def save(path, *opinions, ids=("1",)):
    path.write_text(json.dumps([{"sent_id": id, "text": TEXT, "opinions": opinions} for id in ids]))
    return path


@pytest.fixture
def gold(tmp_path):
    return save(tmp_path / "gold.json", opinion("0:5", "6:10", "Positive"))


@pytest.fixture
def predictions(tmp_path):
    return save(
        tmp_path / "predictions.json",
        opinion("0:5", "6:10", "Positive", Score=0.9),
        opinion("12:17", "18:22", "Negative", Score=0.4),
    )


def test_raw_text_scores_1_against_itself(gold):
    found = scores(gold, gold)

    assert " ".join(found) == "sf1 nsf1 holder target expression targeted uf1 lf1 triplet"
    assert found["sf1"] == found["target"] == {"precision": 1, "recall": 1, "f1": 1}


def test_the_table_has_percentages_and_an_interval(gold, predictions):
    lines = [" ".join(line.split()) for line in run(gold, predictions).stdout.splitlines()]

    assert lines[:2] == ["Precision Recall F1", "SF1 50.00 100.00 66.67"]
    assert "1 gold, 2 predicted. 95% interval of SF1: 66.67 to 66.67." in lines[-1]


def test_a_threshold_keeps_opinions_that_reach_it_and_the_curve_shows_all(gold, predictions):
    found = scores(gold, predictions, "--threshold", 0.9, "--curve")
    table = [line.split() for line in run(gold, predictions, "--curve").stdout.splitlines()]

    assert found["sf1"]["f1"] == 1
    assert [found["curve"][index]["n_kept"] for index in (40, 41, 90, 91)] == [2, 1, 1, 0]
    assert ["0.45", "100.00", "100.00", "100.00", "1"] in table


def test_holders_can_be_ignored(gold, tmp_path):
    other = save(tmp_path / "b.json", opinion("0:5", "6:10", "pos", Source=[[], ["18:22"]]))

    assert scores(gold, other)["sf1"]["f1"] == 0
    assert scores(gold, other, "--ignore-holders")["sf1"]["f1"] == 1
    assert "not scored" in run(gold, other, "--ignore-holders").stdout


def test_a_label_map_applies_to_both_files(gold, predictions):
    assert scores(gold, predictions, "--label", "Negative=ignore")["sf1"]["f1"] == 1


@pytest.mark.parametrize("mode", [[], ["--official"]])
def test_predictions_without_text_give_the_same_scores(gold, predictions, tmp_path, mode):
    bare = tmp_path / "bare.json"

    expected = scores(gold, predictions, "--output", bare, "--no-text", *mode)

    assert not any(word in bare.read_text() for word in ("Great", "pool", "awful", '"text"'))
    assert scores(gold, bare, *mode) == expected
    with pytest.raises(SsaError, match="bare.json: The gold has opinions but no text"):
        run(bare, gold)


def test_the_errors_page_shows_the_mistakes(gold, predictions, tmp_path):
    run(gold, predictions, "--errors", tmp_path / "errors.html")

    page = (tmp_path / "errors.html").read_text(encoding="utf-8")
    assert "Extra opinion" in page and "awful" in page and "Missed opinion" not in page


def test_repairs_and_warnings_stay_out_of_the_json(gold, tmp_path):
    padded = save(tmp_path / "padded.json", opinion("0:6", "6:10", "Positive"))

    result = run(padded, gold, "--json")

    assert json.loads(result.stdout)["sf1"]["f1"] == 1
    assert "padded.json, record 1 (id 1): trimmed whitespace" in result.stderr
    assert "does not look tokenized" in run(gold, gold, "--official").stderr


def test_syntax_comes_from_a_conllu_file(gold, tmp_path):
    words = [("Great", 2), ("pool", 0), (",", 2), ("awful", 5), ("beds", 2), (".", 2)]
    rows = (f"{n}\t{w}\t{w}\tX\t_\t_\t{head}\tdep\t_\t_\n" for n, (w, head) in enumerate(words, 1))
    syntax = tmp_path / "syntax.conllu"
    syntax.write_text("# sent_id = 1\n" + "".join(rows))
    longer = save(tmp_path / "longer.json", opinion("0:5", "6:22", "Positive"))

    assert scores(gold, longer, "--encoding", "syntax", "--syntax", syntax)["lf1"]["recall"] == 1
    with pytest.raises(SsaError, match="needs a syntactic parse"):
        run(gold, longer, "--encoding", "syntax")

    corpus, fetched = tmp_path / "hotels", tmp_path / "conllu" / "hotels" / "head_first"
    corpus.mkdir()
    fetched.mkdir(parents=True)
    gold.rename(corpus / "test.json")
    syntax.rename(fetched / "test.conllu")

    assert scores(corpus / "test", longer, "--encoding", "syntax")["lf1"]["recall"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("gold.json --model m", "Give one of them"),
        ("--no-text", "Give --output FILE too"),
        ("--threshold 50", "number from 0 to 1"),
        ("--encoding first", 'no encoding "first"'),
        ("--output gold.json", "is read by this command"),
        ("--output a --errors a", "named for two outputs"),
        ("--output gold.json/a", "cannot be written"),
        (". --output new.json", "lies in a folder that this command reads"),
        ("--errors .", "is a folder"),
        ("gold.json --curve", "has no scores"),
        ("absent.json", "no such file"),
    ],
)
def test_a_mistake_is_named_before_any_model_loads(gold, monkeypatch, arguments, message):
    monkeypatch.chdir(gold.parent)

    with pytest.raises(SsaError, match=message):
        run(gold, *arguments.split())


def test_wrong_ids_give_one_line_without_loading_torch_or_spacy(tmp_path):
    gold = save(tmp_path / "gold.json", opinion("0:5", "6:10", "Positive"), ids="123")
    wrong = save(tmp_path / "wrong.json", ids="1124")
    command = [sys.executable, "-X", "importtime", "-m", "spacy_ssa", "evaluate", gold, wrong]

    result = subprocess.run(command, capture_output=True, text=True)

    *imports, error = result.stderr.splitlines()
    assert result.returncode == 1
    assert "wrong.json: " in error and '1 missing ("3"), 1 extra ("4"), 1 repeated ("1")' in error
    assert "Traceback" not in result.stderr
    assert not {"torch", "spacy"} & {line.split("|")[-1].strip() for line in imports}


def test_a_model_s_saved_predictions_score_as_the_model_does(tiny_model, examples, tmp_path):
    gold, output = tmp_path / "gold.json", tmp_path / "found.json"
    semeval.write(examples, gold)

    found = scores(gold, "--model", tiny_model, "--output", output, "--no-text", "--curve")
    curve = found.pop("curve")

    assert found["sf1"]["f1"] > 0.9
    assert scores(gold, output) == found
    assert curve[0]["sf1"]["recall"] >= found["sf1"]["recall"]
    strict = scores(gold, "--model", tiny_model, "--threshold", 0.99)
    assert strict["sf1"] == pytest.approx(curve[99]["sf1"])


def assert_official(gold, predictions, expected):
    found = scores(gold, predictions, "--official")
    for name, values in expected.items():
        tolerance = 1e-9 if name in ("sf1", "nsf1", "targeted") else 1e-5
        assert found[name] == pytest.approx(values, abs=tolerance), (gold, name)


def test_official_reproduces_the_scorer_on_every_corpus(shared_data):
    cases = json.loads((shared_data / "scorer" / "expected.json").read_text())

    assert len(cases) == 9
    for case in cases.values():
        gold, predictions = (shared_data / case[side] for side in ("gold", "predictions"))
        assert_official(gold, predictions, case["scores"])


def test_official_reproduces_the_scorer_s_edge_cases(shared_data, tmp_path):
    cases = json.loads((shared_data / "scorer" / "edge_cases.json").read_text())

    assert len(cases) == 13
    for name, case in cases.items():
        files = {side: tmp_path / f"{name}.{side}.json" for side in ("gold", "predictions")}
        for side, file in files.items():
            file.write_text(json.dumps(case[side]))
        assert_official(*files.values(), case["scores"])


def test_only_official_reads_the_gold_unrepaired(shared_data):
    gold = shared_data / "darmstadt_unis" / "test.json"

    assert scores(gold, gold, "--official")["sf1"]["f1"] == pytest.approx(0.9155, abs=5e-5)
    assert scores(gold, gold)["sf1"]["f1"] == 1


def test_clean_gold_scores_the_same_in_both_modes(shared_data):
    files = shared_data / "opener_en" / "dev.json", shared_data / "scorer/opener_en.dev.pred.json"

    assert scores(*files) == scores(*files, "--official")
