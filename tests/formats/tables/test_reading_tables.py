import json
from datetime import date, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from spacy_ssa import SsaError
from spacy_ssa.formats.tables.by_suffix import read_table

CLEAN = 'id,review\n007,"Café’s fine, but ""small"".\nWe left."\n8,\n9,NA\n'
ROWS = [("007", 'Café’s fine, but "small".\nWe left.'), ("8", ""), ("9", "NA")]
SEMICOLONS = CLEAN.replace("id,", "id;").replace("7,", "7;").replace("8,", "8;").replace("9,", "9;")


def read(tmp_path, content, name="reviews.csv", **settings):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(path, **settings)


def cells(table):
    return [row.cells for row in table.rows()]


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


SAVED = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "cp1252": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.encode("utf-16"),
    "semicolons": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "sep line": "sep=;\n" + SEMICOLONS,
    "title": "Reviews\nExported on 3 March, 2025\n\n" + CLEAN,
    "padded title": "Reviews,\n,\n" + CLEAN,
    "header case": CLEAN.replace("id,review", "ID,Review "),
    "spaces after separators": SEMICOLONS.replace(";", ", "),
    "empty rows": CLEAN.replace("8,\n", "\n,\n8,\n") + "\n\n",
    "repeated header": CLEAN.replace("8,\n", "id,review\n8,\n"),
    "backslashes": CLEAN.replace('""', '\\"'),
    "short row": CLEAN.replace("8,\n", "8\n"),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(tmp_path, content):
    table = read(tmp_path, content)
    assert (table.find("id"), table.find("review")) == (0, 1)
    assert cells(table) == ROWS


def test_one_column_keeps_its_commas_and_blank_rows(tmp_path):
    table = read(tmp_path, "review\nGood, but small\n\nBad, and loud\n\n")
    assert cells(table) == [("Good, but small",), ("",), ("Bad, and loud",)]


@pytest.mark.parametrize(
    ("content", "first"),
    [("1,The bed was soft.\n2,No tea.\n", "1"), ("The bed was soft\nNo tea\n", "The bed was soft")],
)
def test_a_file_without_a_header_keeps_its_first_row(tmp_path, content, first):
    table = read(tmp_path, content)
    assert (table.columns[0], cells(table)[0][0]) == ("column 1", first)
    assert "row 1 is read as data" in table.notes[0]


def test_unusual_unnamed_and_repeated_column_names(tmp_path):
    table = read(tmp_path, "Umfrage\n;Frage;Frage;\n0;gut;ja;\n1;schlecht;nein;\n")
    assert table.columns == ("column 1", "Frage", "Frage (2)")


def test_an_unclosed_quote_is_named_and_swallows_no_rows(tmp_path):
    with pytest.raises(SsaError, match="row 3: a double quote opens a cell"):
        read(tmp_path, 'id,text\n1,Fine\n2,"Best ever\n3,Bad\n')


def test_quotes_in_an_unquoted_tsv_are_text(tmp_path):
    table = read(tmp_path, 'id\ttext\n1\t"Best" ever\n2\t"Bad\n3\tFine\n', "reviews.tsv")
    assert [text for _, text in cells(table)] == ['"Best" ever', '"Bad', "Fine"]


def test_a_row_with_too_many_cells_has_a_problem(tmp_path):
    bad, good = read(tmp_path, "id,text\n1,Good, but small\n2,Fine\n").rows()
    assert (bad.place, good.problem) == ("row 2", None)
    assert "3 cells for 2 columns" in bad.problem


def test_a_workbook_gives_values_as_shown_and_its_rows_own_numbers(tmp_path):
    rows = [[], ["", "Reviews"], [], ["", "id", "day", "text"], ["", 8, date(2025, 3, 1), "NA"]]
    cover = [["About this export"]] * 9
    table = read_table(workbook(tmp_path / "a.xlsx", Cover=cover, Data=rows))
    assert [(row.place, row.cells) for row in table.rows()] == [
        ("row 5", ("8", "2025-03-01", "NA"))
    ]
    assert 'the sheet "Data" is read, and not "Cover"' in table.notes[-1]


def test_a_sheet_can_be_chosen_and_a_wrong_one_lists_the_real_ones(tmp_path):
    path = workbook(tmp_path / "a.xlsx", May=[["text"], ["a"], ["b"]], June=[["text"], ["c"]])
    assert cells(read_table(path, sheet="june")) == [("c",)]
    with pytest.raises(
        SsaError, match='no sheet "July" with data. Its sheets are "May" and "June"'
    ):
        read_table(path, sheet="July")


def test_content_beats_a_wrong_suffix(tmp_path):
    assert cells(read_table(workbook(tmp_path / "a.csv", Data=[["text"], ["a"]]))) == [("a",)]
    assert cells(read(tmp_path, SEMICOLONS.replace(";", "\t").encode("utf-16"), "a.txt")) == ROWS


def test_parquet_values_become_text(tmp_path):
    data = {"id": [1, None], "at": [datetime(2025, 3, 1, 9), None], "x": [float("nan"), 2.5]}
    pq.write_table(pa.table(data), tmp_path / "a.parquet")
    expected = [("1", "2025-03-01 09:00:00", ""), ("", "", "2.5")]
    assert cells(read_table(tmp_path / "a.parquet")) == expected


@pytest.mark.parametrize("shape", ["lines", "array", "wrapped"])
def test_json_records_may_have_different_keys(tmp_path, shape):
    records = [{"text": "Half \ud83d"}, {"text": None, "tags": ["a"]}]
    content = {
        "lines": "\n".join(map(json.dumps, records)),
        "array": json.dumps(records),
        "wrapped": json.dumps({"count": 2, "reviews": records}, indent=1),
    }
    assert cells(read(tmp_path, content[shape], "a.json")) == [("Half \ufffd", ""), ("", '["a"]')]


def test_plain_text_has_a_row_for_each_line(tmp_path):
    table = read(tmp_path, 'Good, "but" small\r\n\r\nBad\r\n', "a.txt")
    assert cells(table) == [('Good, "but" small',), ("",), ("Bad",)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "\n", "is empty"),
        ("a.xlsx", b"PK\x03\x04cut", "cannot be read as a workbook"),
        ("a.parquet", b"PAR1cut", "cannot be read as Parquet"),
        ("a.jsonl", '{"text": "a"}\n3\n', "line 2: 3 is not a record"),
    ],
)
def test_a_broken_file_is_named(tmp_path, name, content, message):
    with pytest.raises(SsaError, match=f"{name}.*{message}"):
        read(tmp_path, content, name)
