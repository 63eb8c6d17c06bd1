import csv
import re
from dataclasses import replace

import pytest

from spacy_ssa import SsaError
from spacy_ssa.core.opinion import Opinion
from spacy_ssa.core.record import Record, Result
from spacy_ssa.datasets.annotations import read_annotations
from spacy_ssa.formats.options import ReadOptions
from spacy_ssa.formats.results.schema import Results
from spacy_ssa.formats.results.writing import write_results
from spacy_ssa.formats.tools import sheet

TEXT = "😍 The screen is big, but the screen isn’t very bright."
DIM = Opinion(expression=((36, 41), (47, 53)), target=((29, 35),), polarity="Negative")
SENTENCES = (
    Record(id="007", text=TEXT, opinions=(DIM,)),
    Record(id="8", text="=We had room 14."),
)


def save(path, *rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def extracted(path):
    rows = [
        *(
            Result(id=s.id, text=s.text, opinions=s.opinions, kept={"aspect": "x"})
            for s in SENTENCES
        ),
        Result(id="9", text="Awful " * 9, kept={"aspect": "x"}, problem="row 4: too long"),
        Result(id="10", text="", kept={"aspect": "x"}),
    ]
    results = Results(
        model="m", threshold=0.5, lang="en", kept=("aspect",), rows=lambda: iter(rows)
    )
    write_results(results, path)
    return path


def corrected(tmp_path, *added, **changes):
    with extracted(tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    rows[0].update(changes)
    rows += [{column: row.get(column, "") for column in rows[0]} for row in added]
    return sheet.read(save(tmp_path / "b.csv", rows[0].keys(), *(row.values() for row in rows)))


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@pytest.mark.parametrize("roles", [("holder", "target", "expression"), ("target", "expression")])
def test_round_trip(tmp_path, suffix, roles):
    sentences = tuple(replace(sentence, roles=frozenset(roles)) for sentence in SENTENCES)
    assert sheet.write(sentences, tmp_path / f"a{suffix}") == ()
    reading = sheet.read(tmp_path / f"a{suffix}")
    assert (reading.records, reading.repairs) == (sentences, ())


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".parquet"])
def test_every_output_of_extract_is_training_data(tmp_path, suffix):
    reading = read_annotations(extracted(tmp_path / f"a{suffix}"))
    assert reading.records == SENTENCES
    assert [repair.kind for repair in reading.repairs] == [
        "left out a text that was not analysed",
        "left out a row with no text",
    ]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"expression": "isn't very  bright"}, {"expression": ((36, 53),)}),
        ({"expression": "isn’t ... very"}, {"expression": ((36, 46),)}),
        ({"expression": "BIG."}, {"expression": ((16, 19),)}),
        ({"target": "the screen"}, {"target": ((25, 35),)}),
        ({"target": "The [screen] is big"}, {"target": ((6, 12),)}),
        ({"target": ""}, {"target": ()}),
        ({"target": "NULL"}, {"target": ()}),
        ({"text": TEXT[1:]}, {"target": ((28, 34),), "expression": ((35, 40), (46, 52))}),
    ],
)
def test_an_edited_phrase_is_found_in_the_text(tmp_path, changes, expected):
    assert corrected(tmp_path, **changes).records[0].opinions == (replace(DIM, **expected),)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"target_offsets": ""},
            r'"screen" is in the text more than once.*"but the \[screen\] isn’t',
        ),
        ({"target": "keyboard"}, 'the target "keyboard" is not in the text'),
    ],
)
def test_a_phrase_that_cannot_be_placed_names_its_row(tmp_path, changes, message):
    reading = corrected(tmp_path, **changes)
    assert reading.records == SENTENCES[1:]
    assert re.search(rf"b.csv, row 2 \(id 007\): left out .*{message}", str(reading.repairs[0]))


def test_an_added_row_joins_its_text(tmp_path):
    reading = corrected(tmp_path, {"text": TEXT, "expression": "big", "polarity": "Positive"})
    big = Opinion(expression=((16, 19),), polarity="Positive")
    assert reading.records == (replace(SENTENCES[0], opinions=(DIM, big)), SENTENCES[1])


def test_a_cleared_expression_leaves_a_text_with_no_opinion(tmp_path):
    assert corrected(tmp_path, expression="").records[0] == replace(SENTENCES[0], opinions=())


def test_a_plain_sheet_with_its_own_names_and_merged_cells(tmp_path):
    path = save(
        tmp_path / "a.csv",
        ["Sentence", "Thing", "Opinion", "Sentiment", "Score"],
        ["Nice room, bad bathroom", "room", "Nice", "pos", "1"],
        ["", "bathroom", "bad", "NEG", "0"],
        ["We left at nine.", "", "", "", ""],
    )
    first, second = read_annotations(path, options=ReadOptions(labels={"thing": "target"})).records
    assert first.opinions == (
        Opinion(expression=((0, 4),), target=((5, 9),), polarity="Positive"),
        Opinion(expression=((11, 14),), target=((15, 23),), polarity="Negative"),
    )
    assert (second.id, second.opinions, second.roles) == ("2", (), {"target", "expression"})


def test_sentences_of_one_review_get_distinct_ids(tmp_path):
    header = ["id", "text", "expression", "polarity"]
    path = save(tmp_path / "a.csv", header, ["1", "Good", "Good", "pos"], ["1", "Hi", "", ""])
    assert [sentence.id for sentence in sheet.read(path).records] == ["1", "1#2"]


def test_a_missing_column_lists_the_real_ones(tmp_path):
    with pytest.raises(SsaError, match='no column "polarity". Its columns are "id" and "text"'):
        sheet.read(save(tmp_path / "a.csv", ["id", "text"], ["1", "Good"]))
