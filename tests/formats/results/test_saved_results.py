import csv
import gc
import json
import zipfile
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spacy_ssa import SsaError
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Result
from spacy_ssa.formats.results.reading import read_results
from spacy_ssa.formats.results.schema import Results
from spacy_ssa.formats.results.writing import write_results
from spacy_ssa.formats.tables import workbook_writing

SUFFIXES = [".csv", ".tsv", ".xlsx", ".jsonl", ".parquet"]
TEXT = "😍 We love it.\r\nNot at all clean"
OPINIONS = (
    Opinion(
        holder=((2, 4),), expression=((5, 9),), target=((10, 12),), polarity="Positive", score=0.9
    ),
    Opinion(expression=((15, 18), (26, 31)), polarity="Negative", intensity="Strong", score=0.6),
)
FORMULAS = ["=1+1", "+great", "- bad", "@staff thanks", "'=quoted", "<r>a & b</r>", "_x000D_"]
ROWS = [
    Result(id="007", text=TEXT, opinions=OPINIONS, kept={"stars": "-1.50"}),
    Result(id="007", text=TEXT, opinions=OPINIONS, kept={"stars": "5"}),
    Result(id="", text="", kept={"stars": ""}),
    Result(id="9", text="NA", kept={"stars": "0.25"}),
    Result(id="10", text="Too long", kept={"stars": "012"}, problem="row 6: too long"),
    *(Result(id=text, text=text, kept={"stars": text}) for text in FORMULAS),
]
ROWS = [replace(row, lang="en") for row in ROWS]


def save(path, rows=ROWS, threshold=0.5):
    kept = tuple(rows[0].kept)
    results = Results(model="m", threshold=threshold, lang="en", kept=kept, rows=lambda: iter(rows))
    write_results(results, path)
    return path


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_results_come_back_as_they_were_saved(tmp_path, suffix):
    results = read_results(save(tmp_path / f"a{suffix}"))
    assert (results.model, results.threshold, results.lang) == ("m", 0.5, "en")
    assert list(results.rows()) == ROWS


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(
    derandomize=True,
    deadline=None,
    max_examples=30,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(texts=st.lists(st.text("a1 \t\r\n,;\"'=-.…[]<&😍é\x00\x1b\u2028", max_size=8), max_size=4))
def test_any_text_keeps_its_offsets(tmp_path, suffix, texts):
    rows = [ROWS[3]]
    for text in texts:
        start, end = len(text) - len(text.lstrip()), len(text.rstrip())
        opinions = (Opinion(expression=((start, end),), polarity="Neutral"),) if start < end else ()
        rows.append(Result(id="1", text=text, opinions=opinions, kept={"stars": text}, lang="de"))
    assert list(read_results(save(tmp_path / f"a{suffix}", rows)).rows()) == rows


def test_a_json_line_has_the_documented_keys(tmp_path):
    line = json.loads(save(tmp_path / "a.jsonl").read_text("utf-8").splitlines()[0])
    assert line == {
        "id": "007",
        "text": TEXT,
        "opinions": [opinion.to_dict(TEXT) for opinion in OPINIONS],
        "stars": "-1.50",
        "text_polarity": "Mixed",
        "problem": None,
        "model": "m",
        "threshold": 0.5,
        "lang": "en",
        "format_version": 2,
    }


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_text_columns_and_a_sample_s_source_are_saved(tmp_path, suffix):
    rows = [replace(row, column=name) for row in ROWS[:3] for name in ("pros", "cons")]
    facts = {"model": "m", "threshold": 0.5, "lang": "en", "has_columns": True, "sampled_from": 90}
    write_results(Results(kept=("stars",), rows=rows.__iter__, **facts), tmp_path / f"a{suffix}")
    results = read_results(tmp_path / f"a{suffix}")
    assert (list(results.rows()), results.has_columns, results.sampled_from) == (rows, True, 90)


def test_a_column_that_version_1_kept_stays_the_user_s(tmp_path):
    line = {"id": "1", "text": "Hi", "opinions": [], "text_polarity": "mine", "text_column": "x"}
    run = {"model": "m", "threshold": 0.5, "lang": "en", "format_version": 1}
    (tmp_path / "a.jsonl").write_text(json.dumps(line | run))
    (row,) = read_results(tmp_path / "a.jsonl").rows()
    assert (row.kept, row.column) == ({"text_polarity": "mine", "text_column": "x"}, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no device that is always full")
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_full_disk_gives_one_message(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook_writing, "atomic_write", lambda _: nullcontext("/dev/full"))
    with pytest.raises(SsaError, match="No space left"):
        save(tmp_path / "a.xlsx")
    gc.collect()


def test_no_text_runs_as_a_formula(tmp_path):
    with save(tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        starts = {cell[:1] for row in csv.reader(file) for cell in row if cell != "-1.50"}
    assert not starts & set("=+-@")
    sheet = zipfile.ZipFile(save(tmp_path / "a.xlsx")).read("xl/worksheets/sheet1.xml").decode()
    assert "<t>=1+1</t>" in sheet
    assert "<f>" not in sheet


def test_a_workbook_continues_what_a_sheet_or_cell_cannot_hold(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook_writing, "SHEET_ROWS", 4)
    rows = [*ROWS, replace(ROWS[0], text=TEXT + " 😍 and so on" * 4000)]
    path = save(tmp_path / "a.xlsx", rows)
    assert "xl/worksheets/sheet6.xml" in zipfile.ZipFile(path).namelist()
    assert list(read_results(path).rows()) == rows


def test_a_sheet_that_was_sorted_and_saved_in_europe_gives_the_same_reviews(tmp_path):
    path = save(tmp_path / "a.csv", ROWS[:2])
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [[cell.replace("0.", "0,") for cell in row] for row in rows]
        csv.writer(file, delimiter=";").writerows([header, *(rows[i] for i in (0, 2, 1, 3))])
    assert list(read_results(path).rows()) == ROWS[:2]


def test_joined_runs_count_from_their_highest_threshold(tmp_path):
    low = save(tmp_path / "a.jsonl", ROWS[:1]).read_bytes()
    high = save(tmp_path / "b.jsonl", ROWS[3:4], threshold=0.8).read_bytes()
    (tmp_path / "c.jsonl").write_bytes(low + high)
    results = read_results(tmp_path / "c.jsonl")
    assert (results.threshold, next(results.rows()).opinions) == (0.8, OPINIONS[:1])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version": 2', '"format_version": 3', "line 1: .*format version 3"),
        ('"model"', '"made_by"', 'no column "model".*extract --output'),
        ("[[5, 9]]", "[[5, 99]]", r"line 1 \(id 007\): .*outside the text"),
    ],
)
def test_other_files_are_refused(tmp_path, old, new, message):
    path = save(tmp_path / "a.jsonl")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(SsaError, match=message):
        list(read_results(path).rows())
