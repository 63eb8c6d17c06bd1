"""What was stored in any version of a format still opens, and gives the same opinions."""

import csv
import json
import shutil
from pathlib import Path

import pytest
import spacy
from python_calamine import CalamineWorkbook
from spacy.tokens import DocBin

V2 = Path(__file__).parent / "v2"
FAMILIES = ("pointer", "perin")
RESULTS = ("jsonl", "parquet", "csv", "tsv", "xlsx")
ROLES = {"holder": "Source", "target": "Target", "expression": "Polar_expression"}


def assert_holds(found, released, place=""):
    """`found` has all that was released, and may have more keys.

    A score has two decimals, and another processor may round it the other way.
    """
    if isinstance(released, dict):
        assert isinstance(found, dict) and released.keys() <= found.keys(), place
        for key, value in released.items():
            assert_holds(found[key], value, f"{place}/{key}")
    elif isinstance(released, list):
        assert isinstance(found, list) and len(found) == len(released), place
        for number, value in enumerate(released):
            assert_holds(found[number], value, f"{place}/{number}")
    elif place.lower().endswith("/score") and released not in (None, ""):
        assert float(found) == pytest.approx(float(released), abs=0.011), place
    else:
        assert found == released, place


def assert_opinions(docs, released, key="opinions"):
    found = {doc.text: [opinion.to_dict() for opinion in getattr(doc._, key)] for doc in docs}
    assert any(released.values())
    assert_holds(found, released)


def assert_converted(file, released):
    """`file` is SemEval JSON that `convert` wrote."""

    def fields(opinion):
        offsets = {
            name: [f"{start}:{end}" for start, end in (opinion[role] or {}).get("offsets", ())]
            for role, name in ROLES.items()
        }
        return offsets | {key.title(): opinion[key] for key in ("polarity", "intensity", "score")}

    found = {
        record["text"]: [
            {"Score": None, **own, **{name: own[name][1] for name in ROLES.values()}}
            for own in record["opinions"]
        ]
        for record in json.loads(file.read_bytes())
    }
    assert_holds(found, {text: list(map(fields, own)) for text, own in released.items()})


def blank_with(pipe, *, pretrained, encoder):
    model = {"tok2vec": {"name": encoder}, "parser": pipe["parser"]}
    nlp = spacy.blank("en")
    return nlp, nlp.add_pipe(pipe["factory"], config={"pretrained": pretrained, "model": model})


def result_rows(file):
    """As another program sees them: read without any code of ours."""
    if file.suffix == ".jsonl":
        return list(map(json.loads, file.read_bytes().splitlines()))
    if file.suffix == ".parquet":
        from pyarrow.parquet import read_table

        return read_table(file).to_pylist()
    if file.suffix == ".xlsx":
        head, *rows = CalamineWorkbook.from_path(file).get_sheet_by_name("Opinions").to_python()
        return [dict(zip(head, row, strict=True)) for row in rows]
    with file.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t" if file.suffix == ".tsv" else ","))


@pytest.mark.parametrize("family", FAMILIES)
def test_a_saved_pipeline_gives_the_same_opinions(family, v1, expected):
    nlp, released = spacy.load(v1 / family), expected("pipes")[family]
    pipe = nlp.get_pipe(released["factory"])

    assert (pipe.threshold, list(pipe.labels)) == (released["threshold"], released["labels"])
    assert_opinions(nlp.pipe(expected(family)), expected(family))


def test_the_other_heads_and_encoders_give_the_same_opinions(v1, expected):
    """One pipeline holds them all, each under a `spans_key` of its own."""
    nlp = spacy.load(v1 / "variants")

    for key in ("opinion_tuple", "node_centric", "labeled_edge", "beam", "cnn"):
        released = expected(f"variants/{key}")
        assert_opinions(nlp.pipe(released), released, key)


def test_an_onnx_export_gives_the_same_opinions(v1, expected):
    assert_opinions(spacy.load(v1 / "exported").pipe(expected("exported")), expected("exported"))


@pytest.mark.parametrize("family", FAMILIES)
def test_a_pipe_s_bytes_give_the_same_opinions(family, v1, expected):
    released = expected("pipes")[family]
    nlp, pipe = blank_with(released, pretrained=None, encoder="/no/such/encoder")
    pipe.from_bytes((v1 / f"{family}.bytes").read_bytes())

    assert pipe.threshold == released["threshold"]
    assert_opinions(nlp.pipe(expected(family)), expected(family))


@pytest.mark.parametrize("family", FAMILIES)
def test_a_bundle_gives_the_same_opinions(family, v1, expected):
    name = f"{family}_bundle"
    nlp, pipe = blank_with(
        expected("pipes")[family], pretrained=str(v1 / name), encoder=str(v1 / "encoder")
    )

    assert pipe.threshold == 0.37
    assert_opinions(nlp.pipe(expected(name)), expected(name))


@pytest.mark.parametrize(("file", "name"), [("gold.spacy", "gold"), ("predicted.spacy", "perin")])
def test_a_spacy_file_holds_the_same_opinions(file, name, v1, expected, run, tmp_path):
    docs = DocBin().from_disk(v1 / file).get_docs(spacy.blank("xx").vocab)
    run("convert", v1 / file, tmp_path / "out.json")

    assert_opinions(docs, expected(name))
    assert_converted(tmp_path / "out.json", expected(name))


def test_a_spacy_file_keeps_its_records_ids(v1, run):
    """`evaluate` pairs records by id, and refuses any that has no partner."""
    scores = json.loads(run("evaluate", v1 / "gold.spacy", v1 / "gold.json", "--json"))

    assert scores["sf1"]["f1"] == 1


@pytest.mark.parametrize("suffix", RESULTS)
def test_results_hold_the_same_opinions(suffix, v1, expected, run, tmp_path):
    file, page = v1 / f"results.{suffix}", tmp_path / "report.html"
    run("convert", file, tmp_path / "out.json")
    run("report", file, "--output", page, "--split-by", "hotel")

    assert_converted(tmp_path / "out.json", expected("results"))
    assert all(word in page.read_text(encoding="utf-8") for word in ("spotless", "Gullwick"))


@pytest.mark.parametrize("suffix", RESULTS)
def test_new_results_have_the_released_columns_and_cells(suffix, v1, run, tmp_path, monkeypatch):
    monkeypatch.chdir(v1)
    file = tmp_path / f"results.{suffix}"
    run("extract", "reviews.csv", "--model", "perin", "--max-length", 100, "--output", file)
    found, released = result_rows(file), result_rows(v1 / file.name)
    for row in (*found, *released):
        # Its wording is free to change.
        row["problem"] = bool(row["problem"])
        del row["format_version"]

    assert_holds(found, released)


@pytest.mark.parametrize("lost", [(), ("dev", "test")], ids=["whole", "without_predictions"])
def test_a_grid_s_run_is_not_trained_again(lost, v1, run, tmp_path, monkeypatch):
    """The copy has no encoder folder, so training would fail, and not just take long."""
    shutil.copytree(v1 / "grid", tmp_path / "grid")
    monkeypatch.chdir(tmp_path / "grid")
    trial, table = Path("training/grid/starter-tiny/seed-0"), Path("training/grid/table.csv")
    table.unlink()
    for split in lost:
        shutil.rmtree(trial / split)
    run("grid", "--corpora", "starter", "--configs", "tiny", "--set", "training.max_epochs=100")

    assert_holds(result_rows(table), result_rows(v1 / "grid" / table))
    assert (trial / "train.log").read_bytes() == (v1 / "grid" / trial / "train.log").read_bytes()
    for file in (trial / "dev/starter.json", trial / "test/starter.json"):
        assert_holds(json.loads(file.read_bytes()), json.loads((v1 / "grid" / file).read_bytes()))


def stored(name):
    return json.loads((V2 / "expected" / f"{name}.json").read_bytes())


def test_version_2_of_a_bundle_and_of_a_saved_pipe(monkeypatch):
    monkeypatch.chdir(V2.parent)
    nlp = spacy.blank("en")
    nlp.add_pipe("structured_sentiment", config={"pretrained": "v2/bundle"})
    assert_opinions(nlp.pipe(stored("bundle")), stored("bundle"))

    monkeypatch.undo()
    assert_opinions(spacy.load(V2 / "pipeline").pipe(stored("bundle")), stored("bundle"))


@pytest.mark.parametrize(("file", "name"), [("predicted", "bundle"), ("partial", "partial")])
def test_version_2_span_groups(file, name):
    docs = DocBin().from_disk(V2 / f"{file}.spacy").get_docs(spacy.blank("xx").vocab)
    assert_opinions(docs, stored(name))


def test_version_2_partial_labels_in_semeval_json(run, tmp_path):
    run("convert", V2 / "partial.json", tmp_path / "out.json")
    assert_converted(tmp_path / "out.json", stored("partial"))


@pytest.mark.parametrize("suffix", RESULTS)
def test_version_2_results(suffix, run, tmp_path):
    file, page = V2 / f"results.{suffix}", tmp_path / "report.html"
    run("convert", file, tmp_path / "out.json")
    run("report", file, "--output", page)

    assert_converted(tmp_path / "out.json", stored("results"))
    assert all(
        words in page.read_text("utf-8") for words in ("Text: pros", "Of 2 reviews", "3 rows")
    )
