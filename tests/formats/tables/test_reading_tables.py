import csv
import io
import json
import re
from datetime import date, datetime
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spacy_ssa import SsaError
from spacy_ssa.formats import archives
from spacy_ssa.formats.options import Layout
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
    "headings above the header": ",Details\n" + CLEAN,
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


@pytest.mark.parametrize(
    ("name", "n_rows", "last"),
    [
        ("header_stolen.csv", 5, "Great breakfast here"),
        ("no_header.csv", 3, "Lovely pool"),
        ("pandas_default.json", 2, "The pool was lovely."),
        ("valid_wrapped.json", 2, "Bad tea."),
        ("czech_cp1250.csv", 1, "Pokoj byl čistý, ale snídaně příliš drahá"),
    ],
)
def test_no_row_is_lost_or_garbled(faults, name, n_rows, last):
    rows = cells(read_table(faults / name))
    assert (len(rows), rows[-1][-1]) == (n_rows, last)


@pytest.mark.parametrize("orient", ["columns", "index", "split", "records", "table", "list"])
def test_a_data_frame_is_read_however_it_was_written(tmp_path, orient):
    frame = pd.DataFrame({"id": [1, 2], "text": ["Good", "Bad"]})
    content = (
        json.dumps(frame.to_dict("list")) if orient == "list" else frame.to_json(orient=orient)
    )
    assert [row[-2:] for row in cells(read(tmp_path, content, "a.json"))] == [
        ("1", "Good"),
        ("2", "Bad"),
    ]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("text\nIt’s bad\n".encode("cp1252"), "read as Windows-1252.*--encoding"),
        ("Great\nThe staff were rude\n", "row 1 is read as the header.*--header 0"),
        ("1,Feedback,The pool was lovely.\n2,Praise,So good.\n", "row 1 is read as the header"),
        ('id\ttext\n1\t"Best\n2\tFlimsy\n3\tAll 24"\n', "row 2: .* lines that look like rows"),
        ('id,text\n1,"Best\n2,Flimsy\n3,All 24"\n', "row 2: .* lines that look like rows"),
    ],
)
def test_a_guess_is_never_silent(tmp_path, content, note):
    assert re.search(note, " ".join(read(tmp_path, content).notes))
    assert read(tmp_path, CLEAN).notes == ()


@pytest.mark.parametrize(
    ("content", "layout", "rows"),
    [
        ("text\nčaj\n".encode("iso8859-2"), Layout(encoding="iso8859-2"), [("čaj",)]),
        ("id#text\n1#a,b\n", Layout(delimiter="#"), [("1", "a,b")]),
        ("text,id\nGood,1\n", Layout(header=0), [("text", "id"), ("Good", "1")]),
        ("March,2025\nid,text\n1,Good\n", Layout(header=2), [("1", "Good")]),
    ],
)
def test_the_user_can_settle_it(tmp_path, content, layout, rows):
    table = read(tmp_path, content, layout=layout)
    assert (cells(table), table.notes) == (rows, ())


def test_both_halves_of_a_row_that_a_line_break_splits_are_flagged(faults):
    rows = list(read_table(faults / "short_rows.csv").rows())
    assert ["line break" in (row.problem or "") for row in rows] == [True, True, False]


def test_a_web_page_is_called_one(faults):
    with pytest.raises(SsaError, match="is a web page"):
        read_table(faults / "html_table.xls")


def test_times_that_python_cannot_hold_cost_no_review(faults, tmp_path):
    far = pa.array([10**15, None], pa.timestamp("s"))
    pq.write_table(pa.table({"at": far, "text": ["Good", "Bad"]}), tmp_path / "a.parquet")
    assert [text for _, text in cells(read_table(tmp_path / "a.parquet"))] == ["Good", "Bad"]
    assert cells(read_table(faults / "nanoseconds.parquet"))


@pytest.mark.parametrize("name", ["stray_cell_B.xlsx", "far_cell_other_sheet.xlsx"])
def test_a_far_cell_costs_no_review(faults, name):
    assert len(cells(read_table(faults / name))) == 2


def test_a_workbook_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "_ALWAYS_ALLOWED", 10**6)
    path = workbook(tmp_path / "a.xlsx", Data=[["text"], ["a"]])
    with ZipFile(path, "a", ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/filler.xml", " " * 3 * 10**6)
    with pytest.raises(SsaError, match="unpacks to 3 MB. The limit is 1 MB"):
        read_table(path)


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    texts=st.lists(
        st.text("a1 .,;|\t\r\n\"'\\é😍") | st.sampled_from(["Feedback", "id"]),
        min_size=1,
        max_size=6,
    ),
    names=st.sampled_from([("id", "text"), ("Ticket", "Review", "Notes")]),
    delimiter=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_table_gives_back_every_row(tmp_path, texts, names, delimiter, quoting, encoding):
    rows = [(str(n), text, text[::-1])[: len(names)] for n, text in enumerate(texts)]
    csv.writer(file := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows(
        [names, *rows]
    )
    table = read(tmp_path, file.getvalue().encode(encoding))

    assert (table.columns, cells(table)) == (names, rows)
    assert not any(row.problem for row in table.rows())
